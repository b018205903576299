// The front page. It leads with racing friends, or for a returning player with their own groups.

import { signal, useSignal } from "@preact/signals";
import { linkDevices } from "../club/linking";
import { LessonButton, LessonOffer } from "../lesson/offer";
import { server } from "../net/connection";
import { LatestGames } from "../solo/game-list";
import { rich, t } from "../text/messages";
import { Button, Form, LinkButton } from "../ui/button";
import { CardRow } from "../ui/card-row";
import { Field, Input } from "../ui/fields";
import { NameField } from "../ui/own-name";
import { Page } from "../ui/page";
import { Banner, Fold } from "../ui/panels";
import { go } from "../ui/router";
import { PublicRaces } from "./public-races";
import { Returning, UnfinishedRace } from "./returning";
import { raceFriends, Ways } from "./ways";
import "./home.css";

const PAGES = { match: "m", party: "party", series: "s", tournament: "t" };
// Of a device's code, and of a recovery key.
const LINKING_LENGTHS = [8, 24];

/** It stays as it was left, for whoever comes back from one of those ways. */
const showsMore = signal(false);

const Hero = () => (
  <section class="hero felt">
    <div class="stack">
      <h1>{rich("home.headline", { line: (words) => <span>{words}</span> })}</h1>
      <p>{t("home.pitch")}</p>
      <Form look="row start" onSubmit={() => raceFriends({})}>
        <NameField eager />
        <Button look="primary large">{t("home.raceFriends")}</Button>
      </Form>
      <LessonButton look="quiet" />
    </div>
    <CardRow look="fan" cards={["TC", "JD", "QS", "KH", "AS"]} />
  </section>
);

/** Takes any code or link: a party's, a race's, a series', a tournament's or a device's. */
function CodeBox() {
  const text = useSignal("");
  async function join() {
    const link = text.value.match(/\/((?:[mcst]|party)\/\w+)/);
    if (link) return go(link[1]);
    const typed = text.value.replace(/[\s\p{P}\p{Cf}]/gu, "");
    if (LINKING_LENGTHS.includes(typed.length)) return linkDevices(typed);
    const { code, kind } = await server.ask("resolve", { code: typed });
    go(`${PAGES[kind]}/${code}`);
  }
  return (
    <Form look="panel row joined code-box" onSubmit={join}>
      <Field label={t("home.code")}>
        <Input
          text={text}
          aria-label={t("home.code.label")}
          placeholder="K7QM3X"
          translate={false}
          dir="ltr"
          required
          autocomplete="off"
          autocapitalize="characters"
          spellcheck={false}
        />
      </Field>
      <Button>{t("home.code.join")}</Button>
    </Form>
  );
}

function Offline() {
  if (server.status !== "offline") return null;
  return (
    <Banner look="belated" text={t("home.offline")}>
      <LinkButton href="play" look="primary">
        {t("ui.playAlone")}
      </LinkButton>
    </Banner>
  );
}

export const HomePage = () => (
  <Page look="home">
    <Offline />
    <UnfinishedRace />
    <Returning />
    <LessonOffer />
    <Hero />
    <CodeBox />
    <Fold title={t("home.more")} look="more" open={showsMore}>
      <Ways />
      <PublicRaces />
      <a href="replay">{t("home.record")}</a>
    </Fold>
    <LatestGames />
    <p class="muted credit">{t("home.credit")}</p>
  </Page>
);
