import clsx from "clsx";
import type { ReactNode } from "react";
import { type Block, LEVEL_NAMES, numberIn } from "@/lib/model/constructs";
import type { TrailPoint } from "@/lib/model/kinds/psychometrics";
import { ZONES } from "@/lib/psychometrics/formulas";

const LABEL = "caps fill-muted font-normal";
const clamp = (value: number, low: number): number => Math.max(low, Math.min(1, value));

const AUTOMATION_LEVELS = [
  "The human does it all",
  "It offers every option",
  "It narrows the options",
  "It suggests one",
  "It acts if the human approves",
  "It acts unless vetoed in time",
  "It acts, then informs",
  "It informs if asked",
  "It informs if it chooses",
  "It ignores the human",
];

/**
 * The ten levels of automation. The mesh reports an exhausted budget as level 10, but that agent
 * does nothing, so it is shown as halted and no level is marked.
 */
export function AutomationLevels({ values }: { values: Block }): ReactNode {
  const level = numberIn(values, "level_of_automation");
  const halted = level === LEVEL_NAMES.halted;
  return (
    <div className="flex flex-col gap-1">
      <ol className="flex flex-col-reverse gap-0.5">
        {AUTOMATION_LEVELS.map((words, place) => {
          const current = !halted && place + 1 === level;
          return (
            <li
              key={words}
              aria-current={current || undefined}
              className={clsx("flex gap-2", !current && "text-muted")}
            >
              <span
                className={clsx(
                  "caps rounded-l-full pr-2 text-right",
                  current ? "bg-tone text-black" : "bg-rule",
                )}
                style={{ width: `${2.5 + place * 0.6}rem` }}
              >
                {place + 1}
              </span>
              {words}
            </li>
          );
        })}
      </ol>
      <p className={halted ? "text-bad" : "text-muted"}>
        {halted
          ? "Halted: its budget is spent, so it has no level."
          : "One level covers sensing, analysis, decision and execution."}
      </p>
    </div>
  );
}

const TRAIL_DRAWN = 16;

export function AffectPlane({ values, trail }: { values: Block; trail: TrailPoint[] }): ReactNode {
  const place = (valence: number | null, activation: number | null): [number, number][] =>
    valence === null || activation === null
      ? []
      : [[170 + 140 * clamp(valence, -1), 112 - 90 * clamp(activation, -1)]];
  const past = trail
    .flatMap(({ valence, activation }) => place(valence, activation))
    .slice(-TRAIL_DRAWN);
  const [present] = place(numberIn(values, "hedonic_valence"), numberIn(values, "activation"));
  return (
    <svg
      viewBox="0 0 340 226"
      role="img"
      aria-label="Valence against activation"
      className="max-w-md"
    >
      <rect x={30} y={22} width={280} height={180} className="fill-well" />
      <path d="M30 112H310M170 22V202" className="stroke-rule" strokeWidth={2} />
      <g className={LABEL} textAnchor="middle">
        <text x={170} y={15}>
          Activation +1
        </text>
        <text x={170} y={220}>
          Activation −1
        </text>
        <text transform="translate(20 112) rotate(-90)">Valence −1</text>
        <text transform="translate(320 112) rotate(90)">Valence +1</text>
      </g>
      <polyline
        points={past.join(" ")}
        className="fill-none stroke-tone opacity-40"
        strokeWidth={1.5}
      />
      {past.map(([x, y], index) => (
        <circle
          key={index}
          cx={x}
          cy={y}
          r={3}
          className="fill-tone"
          opacity={(index + 3) / (past.length + 3)}
        />
      ))}
      {present ? (
        <circle
          cx={present[0]}
          cy={present[1]}
          r={7}
          className="fill-ink stroke-black"
          strokeWidth={2}
        />
      ) : null}
    </svg>
  );
}

export function YerkesDodson({ values }: { values: Block }): ReactNode {
  const load = numberIn(values, "capacity_load");
  const x = (share: number): number => 22 + 300 * share;
  const y = (share: number): number => 150 - 120 * Math.exp(-(((share - 0.38) / 0.3) ** 2));
  const curve = Array.from({ length: 51 }, (_, step) => [x(step / 50), y(step / 50)]);
  return (
    <svg viewBox="0 0 340 196" role="img" aria-label="The Yerkes-Dodson curve" className="max-w-md">
      {ZONES.map(({ name, from, to }) => (
        <rect
          key={name}
          x={x(from) + 1}
          y={18}
          width={x(to) - x(from) - 2}
          height={138}
          className={name === values.yerkes_dodson_zone ? "fill-rule" : "fill-well"}
        />
      ))}
      <g className={LABEL} textAnchor="middle">
        {ZONES.map(({ name, from, to }) => (
          <text key={name} x={x((from + to) / 2)} y={13}>
            {name.replace(/(?<=under|over).*/, "")}
          </text>
        ))}
        {[0, ...ZONES.map(({ to }) => to)].map((share) => (
          <text key={share} x={x(share)} y={173}>{`${100 * share}%`}</text>
        ))}
        <text x={x(0.5)} y={192}>
          Context in use
        </text>
        <text transform="translate(14 88) rotate(-90)">Modelled performance</text>
      </g>
      <polyline points={curve.join(" ")} className="fill-none stroke-tone" strokeWidth={3} />
      {load === null ? null : (
        <circle
          cx={x(clamp(load, 0))}
          cy={y(clamp(load, 0))}
          r={7}
          className="fill-ink stroke-black"
          strokeWidth={2}
        />
      )}
    </svg>
  );
}

export function BigFive({ values }: { values: Block }): ReactNode {
  const traits = Object.keys(values).map((name, place) => ({
    name,
    place,
    score: numberIn(values, name),
  }));
  const point = (place: number, radius: number): [number, number] => [
    170 + 78 * radius * Math.sin(0.4 * Math.PI * place),
    118 - 78 * radius * Math.cos(0.4 * Math.PI * place),
  ];
  const scored = traits.flatMap(({ place, score }) =>
    score === null ? [] : [point(place, clamp(score, 0))],
  );
  return (
    <svg
      viewBox="0 0 340 226"
      role="group"
      aria-label="The Big Five, each from 0 to 1"
      className="max-w-md"
    >
      {[1, 0.5].map((radius) => (
        <polygon
          key={radius}
          points={traits.map(({ place }) => point(place, radius)).join(" ")}
          className="fill-well stroke-rule"
        />
      ))}
      <polygon
        points={scored.join(" ")}
        className="fill-tone stroke-tone"
        fillOpacity={0.35}
        strokeWidth={2}
      />
      {traits.map(({ name, place, score }) => {
        const [x, y] = point(place, place === 1 || place === 4 ? 1.6 : 1.3);
        return (
          <text key={name} x={x} y={y} textAnchor="middle" className={LABEL}>
            {name}
            <tspan x={x} dy={16} className="fill-ink">
              {score ?? "no data"}
            </tspan>
          </text>
        );
      })}
    </svg>
  );
}
