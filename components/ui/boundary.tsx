"use client";

import { Component, type ReactNode } from "react";
import { Failure } from "./notice";

interface State {
  failure: string | null;
}

/** Keeps a failure inside the part of the page that had it. */
export class Boundary extends Component<{ children: ReactNode }, State> {
  override state: State = { failure: null };

  static getDerivedStateFromError(error: unknown): State {
    return { failure: error instanceof Error ? error.message : String(error) };
  }

  override render(): ReactNode {
    if (this.state.failure === null) return this.props.children;
    return (
      <Failure title="This panel failed" onRetry={() => this.setState({ failure: null })}>
        {this.state.failure}
      </Failure>
    );
  }
}
