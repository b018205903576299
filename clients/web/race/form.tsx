// The marks beside a racer's name: surging, in trouble or about to finish, and playing with help.

import { usePolled } from "../base/lifetime";
import { server } from "../net/connection";
import { t } from "../text/messages";
import { Icon } from "../ui/icon";
import { Reacted } from "./reactions";
import "./marks.css";

type Form = NonNullable<Standing["form"]>;

/** Each has a shape of its own, so that none depends on its colour. */
function Mark({ kind }: { kind: Form | "hint" }) {
  const label = t(`race.form.${kind}`);
  return (
    <span class={`form form-${kind}`} role="img" aria-label={label} title={label}>
      <Icon name={kind} />
      <span>{label}</span>
    </span>
  );
}

/** No push says that a surge is over. */
function Surge({ until }: { until: number }) {
  const isOn = usePolled(500, () => server.now() < until, [until]);
  return isOn ? <Mark kind="surging" /> : null;
}

interface MarksProps {
  row: Standing;
  /** The seconds by which this viewer sees the race late. */
  delay?: number;
}

function FormMark({ row, delay = 0 }: MarksProps) {
  const { form, form_until: until, status } = row;
  if (!form || status !== "racing") return null;
  return form === "surging" ? <Surge until={(until ?? 0) + 1000 * delay} /> : <Mark kind={form} />;
}

export const HelpMark = ({ row }: { row: Standing }) =>
  row.helped || (row.hints && row.status === "racing") ? <Mark kind="hint" /> : null;

export const RacerMarks = ({ row, delay }: MarksProps) => (
  <span class="marks">
    <HelpMark row={row} />
    <FormMark row={row} delay={delay} />
    <Reacted player={row.player} />
  </span>
);
