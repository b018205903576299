// Cards as an illustration.

import { useRef } from "preact/hooks";
import { useWork } from "../base/lifetime";
import { cardElement, div } from "./card-art";

interface CardRowProps {
  look: "fan" | "spaced" | "piled";
  /** Each is a card, or an empty place with a label. */
  cards: (Card | { empty: string })[];
}

export function CardRow({ look, cards }: CardRowProps) {
  const row = useRef<HTMLDivElement>(null);
  useWork(() => {
    const elements = cards.map((card, index) => {
      const element = typeof card === "string" ? cardElement(card) : div("slot", card.empty);
      element.style.setProperty("--from-middle", `${index - (cards.length - 1) / 2}`);
      return element;
    });
    row.current?.replaceChildren(...elements);
  }, [JSON.stringify(cards)]);
  return <div ref={row} class={`cards ${look}`} aria-hidden="true" dir="ltr" translate={false} />;
}
