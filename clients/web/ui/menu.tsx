// A button that opens a short list of actions, such as downloads.

import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { useWork } from "../base/lifetime";
import type { Phrase } from "../text/messages";
import { Button } from "./button";
import type { IconName } from "./icon";

const MARGIN = 8;
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

interface MenuProps {
  label: Phrase;
  look?: string;
  icon?: IconName;
  /** `Button`s and `LinkButton`s. Pressing any closes the menu. */
  children: ComponentChildren;
}

/** Move an opened list so that all of it is in the window. */
function fit(list: HTMLElement) {
  list.style.transform = "";
  list.classList.remove("upward");
  const { left, right, top, bottom, height } = list.getBoundingClientRect();
  const shift = Math.max(MARGIN - left, Math.min(0, innerWidth - MARGIN - right));
  list.style.transform = `translateX(${shift}px)`;
  list.classList.toggle("upward", bottom > innerHeight && top > height);
}

export function Menu({ label, look, icon, children }: MenuProps) {
  const isOpen = useSignal(false);
  const menu = useRef<HTMLDivElement>(null);
  function toggle() {
    isOpen.value = !isOpen.value;
  }

  useWork(
    (signal) => {
      const [opener, list] = [...(menu.current?.children ?? [])] as HTMLElement[];
      if (!isOpen.value) return;
      fit(list);
      function close() {
        if (list.contains(document.activeElement)) opener.focus();
        isOpen.value = false;
      }
      function steer(event: KeyboardEvent) {
        const step = STEPS[event.key];
        if (!step && event.key !== "Escape") return;
        // Neither the board nor a dialog around the menu may have this key too.
        event.preventDefault();
        event.stopPropagation();
        if (!step) return close();
        const items = [...list.querySelectorAll<HTMLElement>("button, a")];
        const at = items.indexOf(document.activeElement as HTMLElement);
        items.at((at < 0 ? Math.min(step, 0) : at + step) % items.length)?.focus();
      }
      const closeIfOutside = ({ target }: Event) =>
        menu.current?.contains(target as Node) || close();
      list.addEventListener("click", close, { signal });
      addEventListener("keydown", steer, { signal, capture: true });
      for (const type of ["pointerdown", "focusin"])
        addEventListener(type, closeIfOutside, { signal });
    },
    [isOpen.value],
  );

  return (
    <div class="menu" ref={menu}>
      <Button look={look} icon={icon} aria-expanded={isOpen.value} onPress={toggle}>
        {label}
      </Button>
      <div class="menu-items" hidden={!isOpen.value}>
        {children}
      </div>
    </div>
  );
}
