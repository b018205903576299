// Ties work to a component. By convention `closed` is an AbortSignal that ends the work; the word
// "signal" alone means Preact's.

import { effect, signal, untracked } from "@preact/signals";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { every } from "./timers";

/** Something that is on its way: it has neither field at first. */
export interface Loading<T> {
  value?: T;
  error?: unknown;
}

/** Whether this tab is in view. */
export const inView = signal(!document.hidden);
document.addEventListener("visibilitychange", () => {
  inView.value = !document.hidden;
});

/** Run `follow` now, and again whenever a signal that it read changes, until `closed` aborts. */
export function effectUntil(closed: AbortSignal, follow: () => void) {
  if (!closed.aborted) closed.addEventListener("abort", effect(follow));
}

/** Start work once the component is in the page. It is closed with it, or when `inputs` change. */
export function useWork(start: (closed: AbortSignal) => void, inputs: unknown[]) {
  useLayoutEffect(() => {
    const work = new AbortController();
    untracked(() => start(work.signal));
    return () => work.abort();
  }, inputs);
}

/** An object that lives as long as the component, or until `inputs` change. */
export function useOwned<T>(make: (closed: AbortSignal) => T, inputs: unknown[]): T {
  const [owned, life] = useMemo(() => {
    const life = new AbortController();
    return [untracked(() => make(life.signal)), life] as const;
  }, inputs);
  useLayoutEffect(() => () => life.abort(), [life]);
  return owned;
}

/** Like `useOwned`, for an object that takes time to open. */
export function useOpened<T>(
  open: (closed: AbortSignal) => Promise<T>,
  inputs: unknown[],
): Loading<T> {
  return useOwned((closed) => {
    const loading = signal<Loading<T>>({});
    const settle = (outcome: Loading<T>) => {
      loading.value = outcome;
    };
    open(closed).then(
      (value) => settle({ value }),
      (error) => settle({ error }),
    );
    return loading;
  }, inputs).value;
}

/** A value that changes with time, such as a clock's. Keep the component that uses it small. */
export function usePolled<T>(milliseconds: number, read: () => T, inputs: unknown[]): T {
  const [value, setValue] = useState(read);
  useWork((closed) => every(milliseconds, closed, () => setValue(read())), inputs);
  return value;
}

/** True for a while each time that `cause` takes a new value, unless that value is falsy. */
export function useBriefly(cause: unknown, milliseconds: number) {
  const isOn = useOwned(
    (closed) => {
      const isOn = signal(!!cause);
      const timer = setTimeout(() => (isOn.value = false), milliseconds);
      closed.addEventListener("abort", () => clearTimeout(timer));
      return isOn;
    },
    [cause],
  );
  return isOn.value;
}
