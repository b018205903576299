// The ways to start other than a plain race with friends.

import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { openLobby, raceAtOnce, SPRINT_GOAL } from "../play/new-race";
import { BotLevel, botLevel } from "../race/bots";
import { type Phrase, t } from "../text/messages";
import { holdTournament } from "../tournament/terms";
import { Button, Form, LinkButton } from "../ui/button";
import { Dialog, showDialog } from "../ui/dialog";
import { Field, Input } from "../ui/fields";
import { saveName } from "../ui/own-name";
import { Panel } from "../ui/panels";

export async function raceFriends(settings: Fields<"create">) {
  await saveName();
  await openLobby(settings);
}

interface LobbyDialogProps {
  title: Phrase;
  about: Phrase;
  settings: () => Fields<"create">;
  children: ComponentChildren;
}

const LobbyDialog = ({ title, about, settings, children }: LobbyDialogProps) => (
  <Dialog title={title}>
    <p class="muted">{about}</p>
    <Form onSubmit={() => raceFriends(settings())}>
      {children}
      <Button look="primary">{t("home.openLobby")}</Button>
    </Form>
  </Dialog>
);

function ChooseDeal() {
  const seed = useSignal("");
  const settings = () => ({ seed: seed.value });
  return (
    <LobbyDialog title={t("home.deal")} about={t("home.deal.text")} settings={settings}>
      <Field label={t("home.deal.seed")}>
        <Input text={seed} required maxLength={200} placeholder={t("home.deal.placeholder")} />
      </Field>
    </LobbyDialog>
  );
}

function ChooseSeries() {
  const rounds = useSignal("3");
  const settings = () => ({ rounds: +rounds.value });
  return (
    <LobbyDialog title={t("home.series")} about={t("home.series.text")} settings={settings}>
      <Field label={t("home.series.rounds")}>
        <Input text={rounds} type="number" required min={2} max={50} />
      </Field>
    </LobbyDialog>
  );
}

function Bots() {
  async function race(settings: Fields<"create">) {
    await saveName();
    await raceAtOnce({ bots: [botLevel()], ...settings });
  }
  return (
    <Panel title={t("home.bot")}>
      <p class="muted">{t("home.bot.text")}</p>
      <div class="row">
        <BotLevel />
        <Button onPress={() => race({})}>{t("home.bot.race")}</Button>
        <Button onPress={() => race({ goal: SPRINT_GOAL })}>
          {t("home.bot.sprint", { goal: SPRINT_GOAL })}
        </Button>
      </div>
    </Panel>
  );
}

export const Ways = () => (
  <div class="ways">
    <Panel title={t("home.alone")}>
      <p class="muted">{t("home.alone.text")}</p>
      <div class="row">
        <LinkButton href="play">{t("ui.playAlone")}</LinkButton>
        <LinkButton href="daily">{t("home.alone.daily")}</LinkButton>
      </div>
    </Panel>
    <Bots />
    <Panel title={t("home.friends")}>
      <p class="muted">{t("home.friends.text")}</p>
      <div class="row">
        <Button onPress={() => showDialog(<ChooseSeries />)}>{t("home.series")}</Button>
        <Button onPress={() => showDialog(<ChooseDeal />)}>{t("home.deal")}</Button>
        <Button onPress={holdTournament}>{t("home.tournament.hold")}</Button>
      </div>
    </Panel>
  </div>
);
