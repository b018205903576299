// The boxes that a page is made of: panels, folds and banners.

import { type Signal, useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import type { Phrase } from "../text/messages";
import { Icon } from "./icon";

interface PanelProps {
  title: Phrase;
  look?: string;
  /** A button beside the title. */
  tool?: ComponentChildren;
  children: ComponentChildren;
}

export const Panel = ({ title, look = "", tool, children }: PanelProps) => (
  <section class={`panel ${look}`}>
    <div class="row spread">
      <h2>{title}</h2>
      {tool}
    </div>
    {children}
  </section>
);

interface FoldProps {
  title: Phrase;
  look?: string;
  /** Give one that outlives the component to have the fold remembered. */
  open?: Signal<boolean>;
  children: ComponentChildren;
}

/** What few need, one press away. Its content exists only while it is open. */
export function Fold({ title, look = "", open, children }: FoldProps) {
  const own = useSignal(false);
  const isOpen = open ?? own;
  function toggle() {
    isOpen.value = !isOpen.value;
  }
  return (
    <div class={`fold ${look}`}>
      <button type="button" class="fold-title" aria-expanded={isOpen.value} onClick={toggle}>
        {title}
        <Icon name="down" />
      </button>
      {isOpen.value && children}
    </div>
  );
}

interface BannerProps {
  text: ComponentChildren;
  look?: string;
  /** Its buttons. */
  children?: ComponentChildren;
}

/** A message that stays for as long as it is true. It takes its own room, and covers nothing. */
export const Banner = ({ text, look = "", children }: BannerProps) => (
  <div class={`offer banner ${look}`}>
    <p class="grow" role="status">
      {text}
    </p>
    {children && <div class="row">{children}</div>}
  </div>
);

/** How far along something is, from 0 to 1. It takes the colour of the `hue` around it. */
export const Bar = ({ share }: { share: number }) => (
  <div class="bar">
    <div style={{ width: `${100 * share}%` }} />
  </div>
);
