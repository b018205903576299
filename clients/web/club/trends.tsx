// The profile's charts: of the rating, and of the time and the moves of the latest finishes.

import { CARDS_IN_GAME } from "../rules/cards";
import { clock, number } from "../text/format";
import { type Phrase, t } from "../text/messages";
import { Panel } from "../ui/panels";
import { ratingText } from "./scores";

const [WIDTH, HEIGHT] = [400, 150];
const [LEFT, RIGHT, TOP, BOTTOM] = [44, WIDTH - 8, 10, HEIGHT - 10];

interface ChartProps {
  /** Two or more. */
  values: number[];
  label: "club.chart.ratings" | "club.chart.finishes";
  /** The ends of the scale are multiples of this. */
  roundTo: number;
  text: (value: number) => Phrase;
}

/** A figure for each race. Races are evenly spaced, since people play in bursts. */
function LineChart({ values, label, roundTo, text }: ChartProps) {
  const low = Math.floor(Math.min(...values) / roundTo) * roundTo;
  const high = Math.floor(Math.max(...values) / roundTo + 1) * roundTo;
  const y = (value: number) => BOTTOM - ((value - low) / (high - low)) * (BOTTOM - TOP);
  const step = (RIGHT - LEFT) / (values.length - 1);
  const line = `M${values.map((value, index) => `${LEFT + index * step} ${y(value)}`).join("L")}`;
  const last = values[values.length - 1];
  const summary = t(label, { first: text(values[0]), last: text(last), count: values.length });
  return (
    <svg class="line-chart" viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label={summary}>
      {[low, (low + high) / 2, high].map((value) => (
        <g key={value}>
          <path class="level" d={`M${LEFT} ${y(value)}H${RIGHT}`} />
          <text x={LEFT - 6} y={y(value) + 4}>
            {text(value)}
          </text>
        </g>
      ))}
      <path class="area" d={`${line}V${BOTTOM}H${LEFT}`} />
      <path class="trend" d={line} />
      <circle cx={RIGHT} cy={y(last)} r={4} />
    </svg>
  );
}

export function RatingChart({ chart }: { chart: Reply<"profile">["chart"] }) {
  if (chart.length < 2) return null;
  const ratings = chart.map(([, rating]) => rating);
  return (
    <Panel title={t("club.column.rating")}>
      <LineChart values={ratings} label="club.chart.ratings" roundTo={50} text={ratingText} />
    </Panel>
  );
}

/** Only races to the latest finish's goal, since others don't compare. */
export function Trend({ trend }: { trend: Protocol.Finish[] }) {
  const goal = trend.at(-1)?.goal ?? CARDS_IN_GAME;
  const finishes = trend.filter((finish) => finish.goal === goal);
  if (finishes.length < 2) return null;
  const times = finishes.map(({ time }) => time);
  const overPar = finishes.flatMap(({ moves, par }) => (par === null ? [] : [moves - par]));
  const signed = (moves: number) => number(moves, { signDisplay: "exceptZero" });
  return (
    <Panel title={goal === CARDS_IN_GAME ? t("club.trend") : t("club.trend.sprints", { goal })}>
      <p class="muted">{t("club.trend.time")}</p>
      <LineChart values={times} label="club.chart.finishes" roundTo={30_000} text={clock} />
      {overPar.length > 1 && (
        <>
          <p class="muted">{t("club.trend.overPar")}</p>
          <LineChart values={overPar} label="club.chart.finishes" roundTo={10} text={signed} />
        </>
      )}
    </Panel>
  );
}
