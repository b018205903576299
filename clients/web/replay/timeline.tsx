// A replay's controls. Time runs left to right in every language, as on any media player.

import { useRef } from "preact/hooks";
import { useWork } from "../base/lifetime";
import { type Phrase, t } from "../text/messages";
import { IconButton } from "../ui/button";
import { type Choice, Select } from "../ui/fields";
import type { Playback } from "./playback";
import "./replay.css";

const SPEEDS = [0.5, 1, 2, 4, 8, 16, 32];

interface TimelineProps {
  playback: Playback;
  label: (at: number) => Phrase;
}

/** The only part that is drawn again in every frame. */
function Scrubber({ playback, label }: TimelineProps) {
  const at = playback.at.value;
  const text = label(at);
  return (
    <>
      <input
        type="range"
        max={playback.duration}
        value={Math.ceil(at)}
        aria-label={t("replay.timeline")}
        aria-valuetext={text}
        onInput={({ currentTarget }) => playback.seek(currentTarget.valueAsNumber)}
        onKeyDown={playback.press}
      />
      <span class="time">{text}</span>
    </>
  );
}

export function Timeline({ playback, label }: TimelineProps) {
  const element = useRef<HTMLDivElement>(null);
  const isPlaying = playback.playing.value;
  const speeds = SPEEDS.map((speed): Choice<number> => [speed, t("replay.speed.times", { speed })]);

  // In a dialog only the slider hears the keys, so it has the focus, and a click hands it back.
  useWork((signal) => {
    const timeline = element.current;
    if (!timeline?.closest("dialog")) return;
    const focus = () => timeline.querySelector("input")?.focus();
    const refocus = ({ detail, target }: MouseEvent) =>
      detail && (target as Element).closest("button") && focus();
    timeline.addEventListener("click", refocus, { signal });
    // The dialog opens after its content is drawn.
    queueMicrotask(focus);
  }, []);

  return (
    <div ref={element} class="timeline" dir="ltr">
      <IconButton icon="back" look="icon-only repeatable" onPress={() => playback.step(-1)}>
        {t("replay.stepBack")}
      </IconButton>
      <IconButton
        icon={isPlaying ? "pause" : "play"}
        look="icon-only primary"
        onPress={() => playback.toggle()}
      >
        {isPlaying ? t("replay.pause") : t("replay.play")}
      </IconButton>
      <IconButton icon="forward" look="icon-only repeatable" onPress={() => playback.step(1)}>
        {t("replay.stepForward")}
      </IconButton>
      <Scrubber playback={playback} label={label} />
      <Select
        aria-label={t("replay.speed")}
        choices={speeds}
        value={playback.speed.value}
        onChoose={(speed) => (playback.speed.value = speed)}
      />
    </div>
  );
}
