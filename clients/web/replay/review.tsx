// The solver's review: of the viewer's own game first, and then of those that are shown.

import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { useWork } from "../base/lifetime";
import { Refusal } from "../net/refusal";
import { clock, duration } from "../text/format";
import { type Phrase, t } from "../text/messages";
import { explain } from "../text/sentences";
import { Button } from "../ui/button";
import { showDialog } from "../ui/dialog";
import { Name } from "../ui/names";
import { ReviewFigures, Says } from "../ui/review-figures";
import { momentsOf, type Run } from "./record";
import type { Replay } from "./replay";
import { SolverLine } from "./solver-line";

const LEAD_CHANGES_SHOWN = 6;

interface OfRun {
  replay: Replay;
  run: Run;
}

interface LessonProps extends OfRun {
  /** The position after `n` steps, which could still be won. */
  place: { n: number; at: number; says: Protocol.Sentence[] };
  /** The solver's moves from there. */
  line: Move[];
  /** Whether that line wins the game. */
  wins?: boolean;
}

function Lesson({ replay, run, place: { n, at, says }, line, wins }: LessonProps) {
  const { record } = replay;
  function showLine() {
    const title = wins ? t("replay.line.win") : t("replay.line.better");
    const { board } = momentsOf(record, run)[n].position;
    showDialog(<SolverLine title={title} deal={record.deal} board={board} line={line} />);
  }
  return (
    <div class="lesson-card stack">
      <p>
        <Button look="chip" onPress={() => replay.show(run.times[n], run.standing.player)}>
          {clock(at)}
        </Button>{" "}
        <Says sentences={says} />
      </p>
      <div class="row">
        <Button look="chip" onPress={() => replay.playOn(run, n)}>
          {t("replay.tryAgain")}
        </Button>
        {line.length > 0 && (
          <Button look="chip" onPress={showLine}>
            {wins ? t("replay.showWin") : t("replay.showBetter")}
          </Button>
        )}
      </div>
    </div>
  );
}

const Captioned = ({ caption, children }: { caption: Phrase; children: ComponentChildren }) => (
  <>
    <p class="muted">{caption}</p>
    {children}
  </>
);

function PlayerReview({
  review,
  par,
  ...game
}: OfRun & { review: Protocol.PlayerReview; par: number | null }) {
  const { replay, run } = game;
  const { player, coaching, rescue } = review;
  const isCoached = ({ n }: Protocol.Pause) =>
    coaching?.costly.some((place) => place.kind === "pause" && place.n === n);
  const pauses = review.pauses.filter((pause) => !isCoached(pause));
  const hasWon = run.standing.status === "finished";
  return (
    <div class="stack" data-player={player}>
      <h3>
        <Name who={run.standing} />
      </h3>
      <ReviewFigures review={review} par={hasWon ? par : null} />
      {!!coaching?.says.length && (
        <p>
          <Says sentences={coaching.says} />
        </p>
      )}
      {coaching?.mistake && (
        <Lesson {...game} place={coaching.mistake} line={[coaching.mistake.better]} />
      )}
      {rescue && <Lesson {...game} place={rescue} line={rescue.line} wins />}
      {!!coaching?.costly.length && (
        <Captioned caption={t("replay.costliest")}>
          {coaching.costly.map((place) => (
            <Lesson key={place.kind + place.n} {...game} place={place} line={place.better} />
          ))}
        </Captioned>
      )}
      {pauses.length > 0 && (
        <Captioned caption={t("replay.pauses")}>
          <div class="row">
            {pauses.map(({ n, at, length }) => (
              <Button key={n} look="chip" onPress={() => replay.show(at, player)}>
                {t("replay.pauseAt", { length: duration(length), time: clock(at) })}
              </Button>
            ))}
          </div>
        </Captioned>
      )}
      {!coaching && (
        <Button onPress={() => replay.reviews.coach(player)}>
          {hasWon ? t("replay.coach.won") : t("replay.coach.lost")}
        </Button>
      )}
    </div>
  );
}

const Leads = ({ replay }: { replay: Replay }) => (
  <div class="stack">
    <h3>{t("replay.leadChanges", { count: replay.leads.length - 1 })}</h3>
    <ol class="stack">
      {replay.leads.slice(-LEAD_CHANGES_SHOWN).map(({ at, player }) => (
        <li key={player + at} class="row joined">
          <Button look="chip" onPress={() => replay.show(at)}>
            {clock(at)}
          </Button>
          <Name who={replay.runOf(player).standing} />
        </li>
      ))}
    </ol>
  </div>
);

function Findings({ replay, race }: { replay: Replay; race: Protocol.RaceReview }) {
  const { ownRun, chosenRuns, leads } = replay;
  const reviews = new Map(race.players.map((review) => [review.player, review]));
  return (
    <>
      {[...new Set(ownRun ? [ownRun, ...chosenRuns] : chosenRuns)].map((run) => {
        const review = reviews.get(run.standing.player);
        return (
          review && (
            <PlayerReview
              key={review.player}
              replay={replay}
              run={run}
              review={review}
              par={race.par}
            />
          )
        );
      })}
      {leads.length > 0 && <Leads replay={replay} />}
    </>
  );
}

export function Review({ replay }: { replay: Replay }) {
  const element = useRef<HTMLElement>(null);
  const { reviews } = replay;
  const { value: race, error } = reviews.loading;
  useWork(() => void reviews.load(), []);
  // On a phone the review lies under the boards. Its start is the viewer's own game.
  useWork(() => element.current?.firstElementChild?.scrollIntoView({ block: "nearest" }), [!race]);
  const mayWork = !(error instanceof Refusal) || error.passing;
  return (
    <section ref={element} class="review stack" aria-label={t("replay.review")}>
      {race ? (
        <Findings replay={replay} race={race} />
      ) : (
        <p class={error ? "problem" : "muted"} role="status">
          {error ? t("ui.sentence", { text: explain(error) }) : t("replay.reviewing")}
        </p>
      )}
      {!!error && mayWork && <Button onPress={() => reviews.load()}>{t("ui.tryAgain")}</Button>}
    </section>
  );
}
