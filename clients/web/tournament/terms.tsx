// The dialogs in which an organiser chooses a tournament's time and settings, and changes them.

import { useSignal } from "@preact/signals";
import { server } from "../net/connection";
import type { Tournament } from "../net/tournaments";
import { SettingFields } from "../race/settings";
import { CARDS_IN_GAME } from "../rules/cards";
import { asTyped, duration } from "../text/format";
import { language } from "../text/language";
import { type Phrase, t } from "../text/messages";
import { Button, Form } from "../ui/button";
import { Dialog, showDialog, useCloseDialog } from "../ui/dialog";
import { type Choice, Field, Input, Select, Toggle } from "../ui/fields";
import { saveName } from "../ui/own-name";
import { Fold } from "../ui/panels";
import { go } from "../ui/router";
import { toastError } from "../ui/toast";
import "./tournament.css";

type Terms = Protocol.Settings &
  Pick<Tournament, "title" | "starts_at" | "heat_size" | "advance" | "pause" | "announce">;

const SIZES = [2, 3, 4, 5, 6, 8, 10, 12, 16, 24];
const BREAKS = [30, 60, 120, 300, 600];

/** What the server takes for a term that is left out. */
const USUAL: Terms = {
  title: "",
  starts_at: null,
  heat_size: 4,
  advance: 2,
  pause: 60,
  announce: false,
  goal: CARDS_IN_GAME,
  time_limit: 1200,
  grace: null,
  undo: "free",
  countdown: 5,
  spectator_delay: 60,
  public: false,
  ranked: false,
  rank_by: "time",
};

/** Another client may have set a value that the list lacks. */
const choices = (usual: number[], value: number, label: (value: number) => Phrase) =>
  [...new Set([...usual, value])].sort((a, b) => a - b).map((x): Choice<number> => [x, label(x)]);

interface TermsProps {
  before: Terms;
  submit: Phrase;
  /** Gets only what was changed, so it can't undo what another device has changed meanwhile. */
  onSubmit: (changes: Partial<Terms>, isPlaying: boolean) => unknown;
}

function TermsForm({ before, submit, onSubmit }: TermsProps) {
  const title = useSignal(before.title);
  const start = useSignal(asTyped(before.starts_at));
  const changes = useSignal<Partial<Terms>>({});
  const isPlaying = useSignal(true);
  const terms = { ...before, ...changes.value };

  function change(more: Partial<Terms>) {
    changes.value = { ...changes.value, ...more };
  }
  function changeSettings(more: Partial<Protocol.Settings>) {
    if (more.ranked === undefined) return change(more);
    const spectator_delay = Math.max(terms.spectator_delay, USUAL.spectator_delay);
    const fixed = { undo: "safe", rank_by: "time", spectator_delay } as const;
    change({ ...more, ...(more.ranked ? fixed : { undo: USUAL.undo }) });
  }
  function setPlaying(value: boolean) {
    isPlaying.value = value;
  }
  function save() {
    const all = { ...changes.value };
    if (title.value !== before.title) all.title = title.value;
    if (start.value !== asTyped(before.starts_at))
      all.starts_at = start.value ? new Date(start.value).getTime() : null;
    return onSubmit(all, isPlaying.value);
  }

  const allButOne = Array.from({ length: terms.heat_size - 1 }, (_, index) => index + 1);
  return (
    <Form look="stack terms" onSubmit={save}>
      <Field label={t("tournament.terms.title")}>
        <Input text={title} required maxLength={80} placeholder={t("tournament.terms.example")} />
      </Field>
      <Field label={t("tournament.terms.start")}>
        <Input text={start} type="datetime-local" />
      </Field>
      <p class="muted">{t("tournament.terms.start.about")}</p>
      <Field label={t("tournament.terms.size")}>
        <Select
          choices={choices(SIZES, terms.heat_size, (size) =>
            t("tournament.terms.ofSize", { size }),
          )}
          value={terms.heat_size}
          onChoose={(size) => change({ heat_size: size, advance: Math.floor(size / 2) })}
        />
      </Field>
      <Field label={t("tournament.terms.advance")}>
        <Select
          choices={choices(allButOne, terms.advance, (best) =>
            t("tournament.terms.best", { best }),
          )}
          value={terms.advance}
          onChoose={(advance) => change({ advance })}
        />
      </Field>
      <SettingFields settings={terms} onChange={changeSettings} only={["goal", "time_limit"]} />
      {before === USUAL && (
        <Field label={t("tournament.terms.playing")}>
          <Toggle value={isPlaying.value} onChoose={setPlaying} />
        </Field>
      )}
      <Fold title={t("tournament.terms.more")}>
        <Field label={t("tournament.terms.pause")}>
          <Select
            choices={choices(BREAKS, terms.pause, (seconds) => duration(1000 * seconds))}
            value={terms.pause}
            onChoose={(pause) => change({ pause })}
          />
        </Field>
        <SettingFields
          settings={terms}
          onChange={changeSettings}
          only={["ranked", "rank_by", "grace", "undo", "countdown", "spectator_delay"]}
        />
        <Field label={t("tournament.terms.public")}>
          <Toggle value={terms.public} onChoose={(value) => change({ public: value })} />
        </Field>
        <Field label={t("tournament.terms.announce")}>
          <Toggle value={terms.announce} onChoose={(announce) => change({ announce })} />
        </Field>
      </Fold>
      <Button look="primary">{submit}</Button>
    </Form>
  );
}

async function create(changes: Partial<Terms>, isPlaying: boolean) {
  await saveName();
  const { tournament } = await server.ask("create_tournament", {
    title: "",
    language: language.value.tag,
    ...changes,
  });
  if (isPlaying) await server.ask("enter", { tournament }).catch(toastError);
  go(`t/${tournament}`);
}

export const holdTournament = () =>
  showDialog(
    <Dialog title={t("tournament.hold")}>
      <p class="muted">{t("tournament.hold.about")}</p>
      <TermsForm before={USUAL} submit={t("tournament.hold.submit")} onSubmit={create} />
    </Dialog>,
  );

export function EditDialog({ state }: { state: Tournament }) {
  const close = useCloseDialog();
  async function edit(changes: Partial<Terms>) {
    await server.ask("edit_tournament", { tournament: state.tournament, ...changes });
    close();
  }
  return (
    <Dialog title={t("tournament.edit")}>
      <TermsForm before={{ ...state, ...state.settings }} submit={t("ui.save")} onSubmit={edit} />
    </Dialog>
  );
}
