// Fields, and the controls that go in them.

import { type Signal, useSignal } from "@preact/signals";
import type { ComponentChildren, InputHTMLAttributes } from "preact";
import { useRef } from "preact/hooks";
import { useWork } from "../base/lifetime";
import { pause } from "../base/timers";
import type { Phrase } from "../text/messages";
import { toastError } from "./toast";

export const Field = ({ label, children }: { label: Phrase; children: ComponentChildren }) => (
  // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
  <label class="field">
    <span>{label}</span>
    {children}
  </label>
);

type InputProps = Omit<
  InputHTMLAttributes<HTMLInputElement>,
  "value" | "type" | "role" | "list"
> & {
  text: Signal<string>;
  type?: "number" | "datetime-local";
};

/** A browser cuts text at `maxLength` even inside a flag or a joined emoji. This drops it whole. */
export function cutBetweenCharacters(event: InputEvent) {
  const field = event.target as HTMLInputElement;
  // An input method's edits can't be cancelled, and Firefox has a `Segmenter` only from 125.
  if (field.maxLength < 0 || !event.cancelable || !Intl.Segmenter) return;
  const [start, end] = [field.selectionStart ?? 0, field.selectionEnd ?? 0];
  const upToCaret = field.value.slice(0, start) + (event.data ?? "");
  const room = field.maxLength - field.value.slice(end).length;
  const cut = new Intl.Segmenter().segment(upToCaret).containing(room);
  if (!event.data || !cut || cut.index === room) return;
  event.preventDefault();
  field.setRangeText(upToCaret.slice(0, cut.index), 0, end, "end");
  field.dispatchEvent(new Event("input"));
}

/** What is typed is in `text`. A signal that outlives the component keeps a half-typed line. */
export function Input({ text, ...rest }: InputProps) {
  const input = useRef<HTMLInputElement>(null);
  // Not `onInput`: ui/keys still types into a field that Preact has taken from the page.
  useWork(() => {
    const field = input.current as HTMLInputElement;
    field.oninput = () => {
      text.value = field.value;
    };
  }, [text]);
  return (
    <input
      ref={input}
      dir="auto"
      value={text.value}
      onBeforeInput={cutBetweenCharacters}
      {...(rest as object)}
    />
  );
}

interface Choosing<T> {
  value: T;
  /** The choice shows until `value` has followed it, or this has failed. */
  onChoose: (value: T) => unknown;
  disabled?: boolean;
  "aria-label"?: Phrase;
}

// Milliseconds after a reply within which the server pushes the new value.
const PUSH_FOLLOWS = 1000;

function useChoice<T>(value: T, onChoose: (value: T) => unknown) {
  const pending = useSignal<{ value: T } | null>(null);
  useWork(() => {
    if (pending.value?.value === value) pending.value = null;
  }, [value]);
  async function choose(value: T) {
    const choice = { value };
    pending.value = choice;
    try {
      await onChoose(value);
      await pause(PUSH_FOLLOWS);
    } catch (error) {
      toastError(error);
    }
    if (pending.value === choice) pending.value = null;
  }
  return [pending.value ? pending.value.value : value, choose] as const;
}

export type Choice<T> = readonly [value: T, label: Phrase];

export function Select<T>({
  choices,
  value,
  onChoose,
  ...rest
}: Choosing<T> & { choices: Choice<T>[] }) {
  const [shown, choose] = useChoice(value, onChoose);
  return (
    <select
      value={`${shown}`}
      onChange={({ currentTarget }) => choose(choices[currentTarget.selectedIndex][0])}
      {...rest}
    >
      {choices.map(([each, label]) => (
        <option key={`${each}`} value={`${each}`}>
          {label}
        </option>
      ))}
    </select>
  );
}

export function Toggle({ value, onChoose, ...rest }: Choosing<boolean>) {
  const [shown, choose] = useChoice(value, onChoose);
  return (
    <input
      type="checkbox"
      checked={shown}
      onChange={({ currentTarget }) => choose(currentTarget.checked)}
      {...rest}
    />
  );
}
