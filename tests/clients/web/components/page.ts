// A page for component tests, with a server that the test speaks for. Import it first.

import { afterEach } from "node:test";
import { Window } from "happy-dom";
import "./clock";

const window = new Window({ url: "http://skippy.test/" });
const SHARED = `document navigator location history localStorage sessionStorage Element Event
  HTMLElement HTMLInputElement KeyboardEvent Node AbortController AbortSignal MutationObserver
  ResizeObserver innerWidth innerHeight`.split(/\s+/);
const BOUND = "addEventListener dispatchEvent matchMedia getComputedStyle scrollTo".split(" ");
const fields = window as unknown as Record<string, () => unknown>;
const define = (name: string, value: unknown) =>
  Object.defineProperty(globalThis, name, { value, configurable: true, writable: true });
define("window", window);
for (const name of SHARED) define(name, fields[name]);
for (const name of BOUND) define(name, fields[name].bind(window));
define("fetch", () => Promise.reject(new TypeError("component tests have no network")));

type Frame = Record<string, unknown>;

/** What the server answers to each type of request. An answer with a `code` is a refusal. */
export const answers: Record<string, (request: Frame) => Frame> = {
  hello: ({ name, token }) => ({ player: "ada0", name, token, now: Date.now(), url: null }),
  ping: () => ({ now: Date.now() }),
};
/** The requests that the client has sent in this test. */
export const sent: Frame[] = [];
afterEach(() => void sent.splice(0));

export const refusal = (key: string, message: string, values = {}) => ({
  code: "forbidden",
  key,
  message,
  values,
});

class Socket {
  static CONNECTING = 0;
  static OPEN = 1;
  static latest: Socket;
  readyState = Socket.CONNECTING;
  onopen?: () => void;
  onclose?: () => void;
  onmessage?: (event: { data: string }) => void;

  constructor() {
    Socket.latest = this;
    setTimeout(() => {
      this.readyState = Socket.OPEN;
      this.onopen?.();
    });
  }

  send(text: string) {
    const request = JSON.parse(text);
    // These come in their own time, also from a page of an earlier test.
    if (!["unsubscribe", "ping"].includes(request.type)) sent.push(request);
    const answer = answers[request.type]?.(request) ?? {};
    setTimeout(() => push({ ...answer, id: request.id, type: answer.code ? "error" : "ok" }));
  }

  close() {}
}
define("WebSocket", Socket);

export const push = (frame: Frame) => Socket.latest.onmessage?.({ data: JSON.stringify(frame) });

export const cutConnection = () => Socket.latest.onclose?.();

/** Write to storage as another tab does. */
export function storeElsewhere(key: string, value: unknown) {
  window.localStorage.setItem(`skippy.${key}`, JSON.stringify(value));
  window.dispatchEvent(new window.StorageEvent("storage", { key: `skippy.${key}` }));
}
