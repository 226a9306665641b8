import type { ReactNode } from "react";

interface FrameProps {
  alert: boolean;
  /** The label of the upper elbow. */
  name: string;
  header: ReactNode;
  /** The segments of the upper and the lower bar. */
  upperBar: ReactNode;
  lowerBar: ReactNode;
  rail: ReactNode;
  /** A row that stays in place while the body scrolls. */
  aboveBody: ReactNode;
  /** The label at the foot of the rail. */
  foot: string;
  children: ReactNode;
}

/** Two elbows back to back: the upper holds the header, the lower the rail and the body. */
export function Frame(props: FrameProps): ReactNode {
  return (
    <div
      data-alert={props.alert}
      className="frame flex h-dvh flex-col gap-1 overflow-clip p-2 max-md:not-wall:pb-15 md:p-3"
    >
      <header className="flex flex-none [--bar:--spacing(6)]">
        <div data-trim data-tone="lilac" data-turn="up" className="elbow">
          <span className="caps absolute top-2 w-(--rail) pr-2 text-right text-label text-black max-md:hidden xl:text-title wall:hidden">
            {props.name}
          </span>
        </div>
        <div className="flex min-w-0 flex-1 flex-col">
          <div className="relative -ml-(--inner)">{props.header}</div>
          <div className="flex h-(--bar) gap-1">
            <span data-trim data-tone="lilac" className="-ml-px w-1 flex-none bg-tone lg:w-24" />
            {props.upperBar}
          </div>
        </div>
      </header>
      <div className="grid min-h-0 flex-1 grid-cols-[var(--rail)_minmax(0,1fr)] grid-rows-[var(--bar)_minmax(0,1fr)] [--bar:--spacing(8)] touch:not-wall:[--bar:--spacing(11)] wall:[--bar:--spacing(2)]">
        <div className="row-span-2 flex flex-col gap-1">
          <div data-trim data-tone="orange" data-turn="down" className="elbow h-16 md:h-24" />
          {props.rail}
          <div
            data-trim
            data-tone="slate"
            className="caps flex min-h-0 flex-1 items-end justify-end overflow-clip bg-tone text-label text-black"
          >
            <span className="px-2 py-1 max-md:hidden wall:hidden">{props.foot}</span>
          </div>
        </div>
        <div className="ml-[calc(var(--inner)*2)] flex gap-1">
          <span data-trim data-tone="orange" className="-ml-px w-1 flex-none bg-tone lg:w-24" />
          {props.lowerBar}
        </div>
        <div className="mt-3 ml-3 flex min-h-0 flex-col md:mt-4 md:ml-7 wall:ml-5">
          {props.aboveBody}
          <main
            id="main"
            tabIndex={-1}
            className="relative min-h-0 flex-1 basis-0 overflow-x-clip overflow-y-auto outline-none"
          >
            {props.children}
          </main>
        </div>
      </div>
    </div>
  );
}
