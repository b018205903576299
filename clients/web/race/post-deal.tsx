// The form with which a host posts a deal.

import { useSignal } from "@preact/signals";
import { server } from "../net/connection";
import { useReply } from "../net/replies";
import { CARDS_IN_GAME } from "../rules/cards";
import { asTyped } from "../text/format";
import { t } from "../text/messages";
import { Button, Form } from "../ui/button";
import { Dialog, useCloseDialog } from "../ui/dialog";
import { Field, Input, Select } from "../ui/fields";
import { SettingFields } from "./settings";

const USUAL = { goal: CARDS_IN_GAME, rank_by: "time", time_limit: 1200, undo: "free" } as const;
const HANDICAPS = { kept: {}, even: { even_out: true }, none: { goals: {} } };
type Handicaps = keyof typeof HANDICAPS;

/** In the evening, and never today. */
function nextSunday() {
  const day = new Date(server.now());
  day.setDate(day.getDate() + 7 - day.getDay());
  return day.setHours(21, 0, 0, 0);
}

export function PostDeal({ party: { party, match } }: { party: Protocol.PartyState }) {
  const deadline = useSignal(asTyped(nextSunday()));
  // The latest race's handicaps were chosen for its goal, so that is the goal to begin with.
  const latest = useReply("look", match ? { match } : null).value?.settings ?? USUAL;
  const changes = useSignal<Partial<Protocol.Settings>>({});
  const settings = { ...USUAL, goal: latest.goal, ...changes.value };
  const handicaps = useSignal<Handicaps>("kept");
  const close = useCloseDialog();
  async function post() {
    const terms = { ...settings, ...HANDICAPS[handicaps.value] };
    const closes_at = new Date(deadline.value).getTime();
    await server.ask("post_deal", { party, closes_at, ...terms });
    close();
  }
  function change(more: Partial<Protocol.Settings>) {
    changes.value = { ...changes.value, ...more };
  }
  function choose(chosen: Handicaps) {
    handicaps.value = chosen;
  }
  const kinds = Object.keys(HANDICAPS) as Handicaps[];
  return (
    <Dialog title={t("race.posted.post")}>
      <p class="muted">{t("race.posted.about")}</p>
      <Form look="stack post-deal" onSubmit={post}>
        <Field label={t("race.posted.deadline")}>
          <Input text={deadline} type="datetime-local" required />
        </Field>
        <SettingFields
          only={["goal", "rank_by", "time_limit", "undo"]}
          settings={settings}
          onChange={change}
        />
        <Field label={t("race.posted.handicaps")}>
          <Select
            choices={kinds.map((kind) => [kind, t(`race.posted.handicaps.${kind}`)])}
            value={handicaps.value}
            onChoose={choose}
          />
        </Field>
        <Button look="primary large">{t("race.posted.post.agree")}</Button>
      </Form>
    </Dialog>
  );
}
