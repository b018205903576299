// The "How to play" help: the rules in four pictures, and the controls.

import { isolate, t } from "../text/messages";
import { CardRow } from "./card-row";
import { Dialog, showDialog } from "./dialog";
import "./help.css";

const KEYS = [
  ["piles", "Q…I A…K"],
  ["cells", "1…4 X"],
  ["lift", "Shift"],
  ["arrows", "← ↑ → ↓ Enter"],
  ["put", "C B"],
  ["draw", "Space"],
  ["undo", "Z"],
  ["allHome", "V"],
  ["hint", "N"],
  ["sound", "M"],
] as const;

export function HowToPlay() {
  const pictures = [
    ["home", <CardRow look="spaced" cards={["QH", "KH", "AH", "2H"]} />],
    ["build", <CardRow look="piled" cards={["9S", "8D", "7D"]} />],
    ["room", <CardRow look="spaced" cards={[{ empty: t("board.cell") }, "4C", { empty: "J" }]} />],
    ["draw", <CardRow look="spaced" cards={["??", "5D"]} />],
  ] as const;
  return (
    <ol class="lessons">
      {pictures.map(([rule, picture]) => (
        <li key={rule}>
          <div class="picture felt">{picture}</div>
          <h3>{t(`ui.rule.${rule}.title`)}</h3>
          <p class="muted">{t(`ui.rule.${rule}.text`)}</p>
        </li>
      ))}
    </ol>
  );
}

const Help = () => (
  <Dialog title={t("ui.help")} wide>
    <HowToPlay />
    <p class="muted">{t("ui.help.more")}</p>
    <ul class="keys" aria-label={t("ui.help.keys")}>
      {KEYS.map(([effect, keys]) => (
        <li key={effect}>
          <span>
            <bdi dir="ltr">
              {keys.split(" ").map((key) => (
                <kbd key={key}>{t("text.keyCap", { key, label: isolate(key) })}</kbd>
              ))}
            </bdi>
          </span>
          {t(`ui.key.${effect}`)}
        </li>
      ))}
    </ul>
  </Dialog>
);

export const showHelp = () => showDialog(<Help />);
