// Cards home against time, a line a player.

import type { ReadonlySignal } from "@preact/signals";
import { clock, number } from "../text/format";
import { t } from "../text/messages";
import { hue } from "../ui/colours";

const [WIDTH, HEIGHT] = [300, 170];
const [LEFT, RIGHT, TOP, BOTTOM] = [38, WIDTH - 6, 8, HEIGHT - 20];
const ANCHORS = ["start", "middle", "end"] as const;

export interface Line {
  player: string;
  goal: number;
  pace: Pace;
  until: number;
}

interface ChartProps {
  /** The race's own. Where a line has another, the chart is in shares of each player's goal. */
  goal: number;
  lines: Line[];
  duration: number;
  leads?: LeadChange[];
  /** A replay's time, to mark. */
  cursor?: ReadonlySignal<number>;
  onSeek?: (at: number) => void;
}

const y = (share: number) => (BOTTOM - Math.min(share, 1) * (BOTTOM - TOP)).toFixed(1);

const Cursor = ({ at, x }: { at: ReadonlySignal<number>; x: (at: number) => string }) => (
  <path class="cursor" d={`M${x(at.value)} ${TOP}V${BOTTOM}`} />
);

export function Chart({ goal, lines, duration, leads = [], cursor, onSeek }: ChartProps) {
  const x = (at: number) => (LEFT + Math.min(at / (duration || 1), 1) * (RIGHT - LEFT)).toFixed(1);
  const inShares = lines.some((line) => line.goal !== goal);
  const levels = [0, inShares ? 0.5 : Math.round(goal / 2) / goal, 1];

  function path({ pace, goal, until }: Line) {
    const steps = pace.map(([at, home]) => `H${x(at)}V${y(home / goal)}`).join("");
    return `M${LEFT} ${y(1 / goal)}${steps}H${x(until)}`;
  }

  function seek({ clientX, currentTarget }: MouseEvent) {
    const box = (currentTarget as Element).getBoundingClientRect();
    const share = (((clientX - box.x) / box.width) * WIDTH - LEFT) / (RIGHT - LEFT);
    onSeek?.(Math.round(Math.max(0, share) * duration));
  }

  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the timeline does the same by keys
    <svg
      class="chart"
      viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
      role="img"
      aria-label={t("viewer.chart.label")}
      onClick={seek}
    >
      {levels.map((share) => (
        <g key={share}>
          <path class="level" d={`M${LEFT} ${y(share)}H${RIGHT}`} />
          <text x={LEFT - 5} y={y(share)} dy="3" text-anchor="end">
            {inShares ? number(share, { style: "percent" }) : number(Math.round(share * goal))}
          </text>
        </g>
      ))}
      {ANCHORS.map((anchor, index) => (
        <text key={anchor} x={x((duration * index) / 2)} y={HEIGHT - 4} text-anchor={anchor}>
          {clock((duration * index) / 2)}
        </text>
      ))}
      {[...lines].reverse().map((line) => (
        <path key={line.player} class={`pace ${hue(line.player)}`} d={path(line)} />
      ))}
      {leads.map(({ player, at, share }) => (
        <circle key={player + at} class={`lead ${hue(player)}`} cx={x(at)} cy={y(share)} r="3.5" />
      ))}
      {cursor && <Cursor at={cursor} x={x} />}
    </svg>
  );
}
