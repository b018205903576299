// The frame of every page but the playing screen, and the pages for waiting and for failure.

import type { ComponentChildren } from "preact";
import { useWork } from "../base/lifetime";
import logo from "../icon.svg";
import { server } from "../net/connection";
import { isPassing, Refusal } from "../net/refusal";
import { type Phrase, t } from "../text/messages";
import { explain } from "../text/sentences";
import { Button, IconButton, LinkButton } from "./button";
import { showHelp } from "./help";
import { Icon } from "./icon";
import { showOptions } from "./options-dialog";
import { revisit, visit } from "./router";
import "./page.css";

const SECTIONS = { daily: "day", leaderboard: "podium", profile: "person" } as const;

/** Name the tab. With no title it has the game's name alone. */
export function useTitle(title?: Phrase) {
  const whole = title ? t("ui.title", { title }) : t("ui.product");
  useWork(() => {
    document.title = whole;
  }, [whole]);
}

export const Brand = () => (
  <a class="brand" href="./" aria-label={t("ui.brand")}>
    <img src={logo} alt="" />
    <span>{t("ui.product")}</span>
  </a>
);

export const CommonTools = () => (
  <>
    <IconButton icon="help" onPress={showHelp}>
      {t("ui.help")}
    </IconButton>
    <IconButton icon="options" onPress={showOptions}>
      {t("ui.options")}
    </IconButton>
  </>
);

const Header = () => (
  <header class="page-header row tight joined">
    <Brand />
    <nav class="row tight joined">
      {(Object.keys(SECTIONS) as (keyof typeof SECTIONS)[]).map((page) => (
        <a key={page} class="button" href={page} aria-current={visit.value.page === page && "page"}>
          <Icon name={SECTIONS[page]} />
          <span>{t(`ui.section.${page}`)}</span>
        </a>
      ))}
    </nav>
    <CommonTools />
  </header>
);

/** Says that the connection is lost. Its style keeps it back through a short break. */
export const Outage = () => (
  <div role="status">
    {server.status === "offline" && <p class="notice offline">{t("ui.reconnecting")}</p>}
  </div>
);

interface PageProps {
  title?: Phrase;
  /** Classes: `narrow`, `medium`, or the page's own. */
  look?: string;
  children?: ComponentChildren;
}

export function Page({ title, look = "", children }: PageProps) {
  useTitle(title);
  return (
    <div class={`page ${look}`}>
      <Header />
      <main>{children}</main>
      <Outage />
    </div>
  );
}

interface MessageProps {
  title: Phrase;
  text: Phrase;
  /** Buttons, to which Home is added. */
  children?: ComponentChildren;
}

export const MessagePage = ({ title, text, children }: MessageProps) => (
  <Page title={title} look="narrow">
    <section class="panel">
      <h1>{title}</h1>
      <p>{text}</p>
      <div class="row">
        {children}
        <LinkButton href="./">{t("ui.home")}</LinkButton>
      </div>
    </section>
  </Page>
);

/**
 * Stands for a page whose data has not come, or can't. After an outage it opens the page again by
 * itself, and it offers "Try again" only where that may work.
 */
export function Unready({ error }: { error?: unknown }) {
  const isOutage = error instanceof Refusal && error.frame.code === "offline";
  const isOver = isOutage && server.online;
  useWork(() => isOver && revisit(), [isOver]);
  if (!error) return <Page />;
  return (
    <MessagePage title={t("ui.failed")} text={t("ui.sentence", { text: explain(error) })}>
      {isOutage ? (
        <LinkButton href="play">{t("ui.playAlone")}</LinkButton>
      ) : (
        isPassing(error) && <Button onPress={revisit}>{t("ui.tryAgain")}</Button>
      )}
    </MessagePage>
  );
}
