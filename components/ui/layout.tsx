import clsx from "clsx";
import { Children, type ReactNode } from "react";
import { Boundary } from "./boundary";

interface LayoutProps {
  className?: string;
  children: ReactNode;
}

function withBoundaries(children: ReactNode): ReactNode {
  return Children.map(children, (child) => <Boundary>{child}</Boundary>);
}

/** Panels one above another. */
export function Stack({ className, children }: LayoutProps): ReactNode {
  return (
    <div className={clsx("flex min-w-0 flex-col gap-6 hide-below-loading", className)}>
      {withBoundaries(children)}
    </div>
  );
}

/** Panels side by side, in the columns that `className` sets. At other widths they are stacked. */
export function Columns({ className, children }: LayoutProps): ReactNode {
  return (
    <div className={clsx("grid grid-cols-1 gap-6 max-lg:hide-below-loading", className)}>
      {withBoundaries(children)}
    </div>
  );
}

/** A page that fills the frame exactly on a wide screen, so that only its lists scroll. */
export function Screen({ children }: { children: ReactNode }): ReactNode {
  return <Stack className="lg:h-full">{children}</Stack>;
}

/** The part of a `Screen` that takes the height left over: by default, a list and its aside. */
export function Split({
  className = "lg:grid-cols-[minmax(0,7fr)_minmax(0,4fr)]",
  children,
}: LayoutProps): ReactNode {
  return (
    <Columns className={clsx("lg:min-h-108 lg:flex-1 lg:auto-rows-[minmax(0,1fr)]", className)}>
      {children}
    </Columns>
  );
}

/** A `Screen` that holds nothing but a `Split`. */
export function SplitScreen(props: LayoutProps): ReactNode {
  return (
    <Screen>
      <Split {...props} />
    </Screen>
  );
}

/** A column of a `Split` that scrolls by itself. */
export function Aside({ children }: { children: ReactNode }): ReactNode {
  return <Stack className="relative lg:overflow-y-auto lg:*:shrink-0">{children}</Stack>;
}
