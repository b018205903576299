// The two ways to a replay: a match that this server stores, and a record file, at /replay.

import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useOpened, useOwned } from "../base/lifetime";
import { isolate, type Phrase, t } from "../text/messages";
import { explain } from "../text/sentences";
import { Page, Unready } from "../ui/page";
import type { Visit } from "../ui/router";
import { verifiedText } from "./file";
import { fetchRecord, type MatchRecord, readRecord } from "./record";
import { ReplayScreen } from "./screen";

interface MatchReplayProps {
  state: MatchState;
  visit: Visit;
  /** A way on from this match, for the top of the panel. */
  children?: ComponentChildren;
}

export function MatchReplay({ state: { match, may }, visit, children }: MatchReplayProps) {
  const { value: record, error } = useOpened((closed) => fetchRecord(match, closed), [match]);
  if (!record) return <Unready error={error} />;
  return (
    <ReplayScreen
      record={record}
      isStored
      mayChallenge={may.includes("challenge")}
      query={visit.query}
    >
      {children}
    </ReplayScreen>
  );
}

function FileChooser({ onOpen }: { onOpen: (record: MatchRecord) => void }) {
  const checking = useSignal<File | null>(null);
  const problem = useSignal<Phrase | null>(null);
  const closed = useOwned((closed) => closed, []);

  async function open(file?: File) {
    if (!file) return;
    [checking.value, problem.value] = [file, null];
    const isWanted = () => checking.value === file && !closed.aborted;
    try {
      const record = readRecord(await verifiedText(file));
      if (isWanted()) onOpen(record);
    } catch (error) {
      if (!isWanted()) return;
      [checking.value, problem.value] = [null, t("ui.sentence", { text: explain(error) })];
    }
  }

  function choose({ currentTarget }: { currentTarget: HTMLInputElement }) {
    open(currentTarget.files?.[0]);
    // So that the same file, once mended, can be chosen again.
    currentTarget.value = "";
  }

  function drop(event: DragEvent) {
    event.preventDefault();
    open(event.dataTransfer?.files[0]);
  }

  return (
    <Page title={t("replay.open.title")} look="narrow">
      <section class="panel">
        <h1>{t("replay.open.title")}</h1>
        <p class="muted">{t("replay.open.about")}</p>
        <label class="drop" onDragOver={(event) => event.preventDefault()} onDrop={drop}>
          {t("replay.open.drop")}
          <input type="file" class="unseen" onChange={choose} />
          <span class="button primary">{t("replay.open.choose")}</span>
        </label>
        <p class="muted" role="status">
          {checking.value && t("replay.open.checking", { file: isolate(checking.value.name) })}
        </p>
        <p class="problem" role="alert">
          {problem.value}
        </p>
      </section>
    </Page>
  );
}

/** An opened file lives in the history's entry, so that Back and a reload return to it. */
export function RecordPage({ query }: Visit) {
  const opened = useSignal(useOwned(() => recordInHistory(), []));
  function open(record: MatchRecord) {
    opened.value = record;
    try {
      history.pushState({ record: record.text }, "");
    } catch {
      // Firefox takes 16 MB at most. A larger record plays, and is chosen again after Back.
    }
  }
  const record = opened.value;
  if (!record) return <FileChooser onOpen={open} />;
  const hasMoves = record.runs.some(({ standing }) => standing.moves > 0);
  return <ReplayScreen record={record} isStored={false} mayChallenge={hasMoves} query={query} />;
}

function recordInHistory() {
  const text: string | undefined = history.state?.record;
  return text ? readRecord(text) : null;
}
