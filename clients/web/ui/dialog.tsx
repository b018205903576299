// Dialogs. They belong to the shell, so news that redraws or removes their opener leaves them be.

import { signal } from "@preact/signals";
import { type ComponentChildren, createContext, type VNode } from "preact";
import { useContext, useRef } from "preact/hooks";
import { useWork } from "../base/lifetime";
import { type Phrase, t } from "../text/messages";
import { Button, IconButton } from "./button";
import { visit } from "./router";
import { Toasts } from "./toast";

interface Entry {
  id: number;
  content: VNode;
  /** Takes it out of the page, once its element has closed. */
  remove: () => void;
}

const open = signal<Entry[]>([]);
const Current = createContext<Entry | null>(null);
let lastId = 0;

const closeElement = (id: number) =>
  document.querySelector<HTMLDialogElement>(`#dialog-${id}`)?.close();

/** Show a component that draws a `Dialog`. It closes when the page is left, or `closed` aborts. */
export function showDialog(content: VNode, closed?: AbortSignal) {
  const id = ++lastId;
  function remove() {
    closeElement(id);
    open.value = open.peek().filter((entry) => entry.id !== id);
  }
  open.value = [...open.peek(), { id, content, remove }];
  for (const end of [visit.peek().closed, closed]) end?.addEventListener("abort", remove);
}

/** Closes the dialog that the component is in. */
export function useCloseDialog() {
  const entry = useContext(Current);
  return () => entry && closeElement(entry.id);
}

export const Dialogs = () => (
  <>
    {open.value.map((entry) => (
      <Current.Provider key={entry.id} value={entry}>
        {entry.content}
      </Current.Provider>
    ))}
  </>
);

interface DialogProps {
  title: Phrase;
  wide?: boolean;
  children: ComponentChildren;
}

export function Dialog({ title, wide, children }: DialogProps) {
  const entry = useContext(Current);
  const element = useRef<HTMLDialogElement>(null);
  const close = useCloseDialog();
  useWork(() => {
    element.current?.showModal();
    element.current?.querySelector<HTMLElement>("form input")?.focus();
  }, []);
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: a click beside it does what Escape does
    <dialog
      ref={element}
      id={`dialog-${entry?.id}`}
      class={wide ? "wide" : undefined}
      aria-label={title}
      onClose={entry?.remove}
      onClick={({ target }) => target === element.current && close()}
    >
      <div class="panel">
        <div class="row spread joined">
          <h2>{title}</h2>
          <IconButton icon="close" onPress={close}>
            {t("ui.close")}
          </IconButton>
        </div>
        {children}
      </div>
      <Toasts />
    </dialog>
  );
}

interface Question {
  title: Phrase;
  text: Phrase;
  /** The label of the button that agrees. */
  agree: Phrase;
  action: () => unknown;
}

function Confirmation({ title, text, agree, action }: Question) {
  const close = useCloseDialog();
  function act() {
    close();
    return action();
  }
  return (
    <Dialog title={title}>
      <p>{text}</p>
      <div class="row">
        <Button look="primary" onPress={act}>
          {agree}
        </Button>
        <Button onPress={close}>{t("ui.cancel")}</Button>
      </div>
    </Dialog>
  );
}

/** Ask before an action that can't be taken back. */
export const askFirst = (question: Question, closed?: AbortSignal) =>
  showDialog(<Confirmation {...question} />, closed);
