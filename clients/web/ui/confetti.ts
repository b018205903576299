// Confetti and a fanfare for a win.

import { SUITS } from "../rules/cards";
import { div, pip } from "./card-art";
import { motionAllowed } from "./options";
import { visit } from "./router";
import { sound } from "./sound";

export function celebrate() {
  sound("won");
  if (!motionAllowed()) return;
  for (let i = 0; i < 48; i++) {
    const piece = div(`confetti hue-${i % 7}`, pip(SUITS[i % 4]));
    const [x, drift] = [Math.random() * 100, Math.random() * 24 - 12];
    document.body.append(piece);
    const fall = piece.animate(
      {
        transform: [
          `translate(${x}vw, -8vh) rotate(0deg)`,
          `translate(${x + drift}vw, 108vh) rotate(${drift * 50}deg)`,
        ],
      },
      { duration: 1500 + Math.random() * 1300, delay: i * 22, easing: "ease-in", fill: "both" },
    );
    visit.peek().closed.addEventListener("abort", () => piece.remove());
    fall.onfinish = () => piece.remove();
  }
}
