// The screen of the guided game. It lies over the page that opened it, so a lobby keeps its seat.

import { useOwned, useWork } from "../base/lifetime";
import { server } from "../net/connection";
import { raceAtOnce, SPRINT_GOAL } from "../play/new-race";
import { Stage, useTable } from "../play/stage";
import { cardName } from "../play/wording";
import { top } from "../rules/board";
import { lookUp, t } from "../text/messages";
import { Button } from "../ui/button";
import { celebrate } from "../ui/confetti";
import { go } from "../ui/router";
import { clearToast, Toasts } from "../ui/toast";
import { LessonGame } from "./game";
import "./lesson.css";

const input = matchMedia("(hover: none)").matches ? "touch" : "mouse";

interface LessonProps {
  /** Whether the page under it is waiting for a race. */
  waiting?: boolean;
  close: () => void;
}

function taskOf(board: Board, play: string) {
  if (play === "home") return t("lesson.task.home", { input });
  if (play === "s") return t("lesson.task.stock", { input });
  return t("lesson.task.card", { input, card: cardName(top(board, play)) });
}

function Coach({ game }: { game: LessonGame }) {
  const { step, steps, stepsDone } = game;
  return (
    <div class="lesson-top">
      <div class="dots" aria-hidden="true">
        {steps.map(({ title }, index) => (
          <i key={title} class={index < stepsDone ? "done" : undefined} />
        ))}
      </div>
      <div aria-live="polite">
        <div class="coach" key={stepsDone}>
          <h2>{step ? lookUp(`lesson.step${stepsDone + 1}.title`) : t("lesson.done")}</h2>
          {step && <p>{lookUp(`lesson.step${stepsDone + 1}.text`)}</p>}
          {step && <p class="task">{taskOf(game.position.board, step.play)}</p>}
        </div>
      </div>
    </div>
  );
}

function Farewell({ waiting, close }: LessonProps) {
  useWork(celebrate, []);
  const play = () => (server.online ? raceAtOnce({ bots: [1], goal: SPRINT_GOAL }) : go("play"));
  return (
    <section class="panel outcome" role="status">
      <h2>{t("lesson.end.title")}</h2>
      <p>{t("lesson.end.text", { input })}</p>
      {!waiting && server.online && <p>{t("lesson.end.next")}</p>}
      <div class="row">
        <Button look="primary large" onPress={waiting ? close : play}>
          {waiting ? t("lesson.end.toRace") : t("lesson.end.play")}
        </Button>
        {!waiting && (
          <Button look="quiet" onPress={close}>
            {t("lesson.notNow")}
          </Button>
        )}
      </div>
    </section>
  );
}

export function Lesson({ waiting, close }: LessonProps) {
  const game = useOwned(() => new LessonGame(), []);
  const table = useTable(game);
  const { step, taught } = game;
  useWork((closed) => closed.addEventListener("abort", clearToast), []);
  useWork(() => {
    const [source, target] = taught?.split("-") ?? [];
    table.view.mark("taught", [source]);
    table.view.mark("destination", [target]);
  }, [taught]);
  return (
    <main class={`table felt lesson ${taught ? "guiding" : ""}`}>
      <h1 class="unseen">{t("lesson.title")}</h1>
      <Coach game={game} />
      <Stage table={table}>{!step && <Farewell waiting={waiting} close={close} />}</Stage>
      <div class="message-line">
        <Toasts />
      </div>
      <div class={`tools ${step ? "" : "spent"}`}>
        <Button
          look={step?.play === "home" ? "beckoning" : ""}
          icon="home"
          onPress={() => table.sendAllHome()}
        >
          {t("play.allHome")}
        </Button>
        <Button icon="close" onPress={close}>
          {waiting ? t("lesson.backToLobby") : t("lesson.skip")}
        </Button>
      </div>
    </main>
  );
}
