// Confetti and a fanfare for a win.

import { SUITS } from "../rules/cards.js";
import { pip } from "./card-art.js";
import { h } from "./dom.js";
import { motionAllowed } from "./preferences.js";
import { pageSignal } from "./router.js";
import { sound } from "./sound.js";

export function celebrate() {
  sound("won");
  if (!motionAllowed()) return;
  for (let i = 0; i < 48; i++) {
    const piece = h("div", `confetti hue-${i % 7}`, pip(SUITS[i % 4]));
    const [x, drift] = [Math.random() * 100, Math.random() * 24 - 12];
    document.body.append(piece);
    const fall = piece.animate(
      { translate: [`${x}vw -8vh`, `${x + drift}vw 108vh`], rotate: ["0deg", `${drift * 50}deg`] },
      { duration: 1500 + Math.random() * 1300, delay: i * 22, easing: "ease-in", fill: "both" },
    );
    pageSignal().addEventListener("abort", () => piece.remove());
    fall.onfinish = () => piece.remove();
  }
}
