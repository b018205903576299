// Invitations to the guided game. `waiting` says that the page is waiting for a race.

import { useRef } from "preact/hooks";
import { useWork } from "../base/lifetime";
import { recall, remember } from "../base/storage";
import { savedGames } from "../solo/saved-games";
import { rich, t } from "../text/messages";
import { Button } from "../ui/button";
import { Banner } from "../ui/panels";
import { layer, showLayer } from "../ui/router";
import { Lesson } from "./screen";

/** Not someone who has had the offer, has played here, or says that they have played before. */
const isNewcomer = () =>
  !["lessonOffered", "race", "solo", "recognition"].some((key) => recall(key, null) !== null) &&
  !savedGames().some(({ steps }) => steps.length);

const stopOffering = () => remember("lessonOffered", true);

/** Gives a function that opens the lesson. It ends with the component, as at a countdown. */
function useLesson(waiting?: boolean) {
  const opened = useRef<unknown>(null);
  function close() {
    if (layer.peek() === opened.current) layer.value = null;
  }
  useWork((closed) => closed.addEventListener("abort", close), []);
  return () => {
    const lesson = <Lesson waiting={waiting} close={close} />;
    opened.current = lesson;
    showLayer(lesson);
    stopOffering();
  };
}

/** For anyone, at any time. */
export function LessonButton({ look, waiting }: { look?: string; waiting?: boolean }) {
  return (
    <Button look={look} onPress={useLesson(waiting)}>
      {t("lesson.title")}
    </Button>
  );
}

/** A banner, for newcomers only. */
export function LessonOffer({ waiting }: { waiting?: boolean }) {
  const open = useLesson(waiting);
  if (!isNewcomer()) return null;
  return (
    <Banner look="lesson-offer" text={rich(waiting ? "lesson.offer.waiting" : "lesson.offer")}>
      <Button look="primary" onPress={open}>
        {t("lesson.offer.accept")}
      </Button>
      <Button look="quiet" onPress={stopOffering}>
        {t("lesson.offer.decline")}
      </Button>
    </Banner>
  );
}
