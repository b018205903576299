// The connection to the server: identity, requests, pushes, reconnecting and the server's clock.
// A component that reads `server.status`, `.player`, `.name` or `.url` follows their changes.

import { batch, signal } from "@preact/signals";
import { BASE } from "../base/address";
import { Listeners } from "../base/listeners";
import { showsSomething } from "../base/look-alikes";
import { randomKey, recall, remember } from "../base/storage";
import { abortAfter, pause } from "../base/timers";
import { t } from "../text/messages";
import { early, openSocket } from "./early";
import { isPassing, offline, Refusal } from "./refusal";
import { Watchdog } from "./watchdog";

const PING_EVERY = 10_000;
const SILENCE_LIMIT = 5000;
const PATIENCE = 12_000;

export type Status = "online" | "offline" | "refused";

interface Credentials {
  name: string;
  token: string;
}

function madeUpName() {
  const pick = () => `${Math.floor(Math.random() * 12)}`;
  return t("net.madeUpName", { mood: pick(), animal: pick() });
}

class Connection {
  /** Every push, also of a type that this version does not know. */
  readonly pushes = new Listeners<Push>();
  /** Told of each connection that is made, lost or refused, and of each try that fails. */
  readonly statusChanges = new Listeners<Status>();
  /** Told the type of each `ask` that succeeds. */
  readonly answered = new Listeners<RequestType>();
  #status = signal<Status | "connecting">("connecting");
  #refusal = signal<Refusal | null>(null);
  #player = signal("");
  #name = signal("");
  #url = signal<string | null>(null);
  #place = signal<Reply<"hello">["place"]>(null);
  #token = "";
  /** False in an overlay, which is not this browser's player. */
  #isOwn = true;
  /** What the player has entered after a refusal. It is saved only once the server accepts it. */
  #proposed: Credentials | null = null;
  #socket: WebSocket | null = null;
  #waiting = new Map<number, (reply: Reply<RequestType> | RefusalFrame) => void>();
  #watchdog: Watchdog | null = null;
  #inMatch = false;
  #helloSent = new Listeners<void>();
  /** Resolves once the first `hello` is on its way, or the first try has failed. */
  #firstHello = Promise.race([this.#helloSent.next(), this.statusChanges.next()]);
  #lastId = 0;
  #heard = 0;
  #failures = 0;
  #retryTimer = 0;
  #clockError = 0;

  get status() {
    return this.#status.value;
  }

  get online() {
    return this.status === "online";
  }

  /** Why the server refused `hello`. Only `tryAgain` reconnects after that. */
  get refusal() {
    return this.#refusal.value;
  }

  /** Empty until the server has said who this is. */
  get player() {
    return this.#player.value;
  }

  get name() {
    return this.#name.value;
  }

  /** The address at which others reach the server, if it knows one. */
  get url() {
    return this.#url.value;
  }

  /** On a shared server, whether this came through the tunnel or is at the server's computer. */
  get place() {
    return this.#place.value;
  }

  /** Connect, as this browser's player or as `other`. */
  start(other?: Credentials) {
    this.#isOwn = !other;
    this.#adopt(other ?? this.#saved());
    this.pushes.listen(null, (push) => {
      if (push.type === "identity") this.#identify(push);
      if (push.type === "address") this.#url.value = push.url;
    });
    const check = () => document.hidden || this.#check();
    setInterval(check, PING_EVERY);
    addEventListener("online", check);
    document.addEventListener("visibilitychange", check);
    addEventListener("storage", () => this.#followOtherTabs());
    this.#connect(early.earlySocket);
  }

  /** The time by the server's clock. */
  now() {
    return Date.now() + this.#clockError;
  }

  /** Send once. Rejects with a `Refusal`. */
  send<T extends RequestType>(type: T, fields: Fields<T>): Promise<Reply<T>> {
    return new Promise((resolve, reject) => {
      if (this.#socket?.readyState !== WebSocket.OPEN) return reject(offline());
      const id = ++this.#lastId;
      this.#inMatch ||= type === "join" || type === "watch";
      this.#waiting.set(id, (reply) =>
        reply.type === "ok" ? resolve(reply as Reply<T>) : reject(new Refusal(reply)),
      );
      this.#socket.send(JSON.stringify({ ...fields, type, id }));
    });
  }

  /** Send, and send again through short outages. Every copy has the same `key`. */
  async ask<T extends RequestType>(type: T, fields: Fields<T>, patience = PATIENCE) {
    const request = { key: randomKey(), ...fields };
    const deadline = performance.now() + patience;
    for (;;) {
      if (this.#refusal.peek()) throw offline(t("net.notLetIn"));
      try {
        // The server keeps requests in order, so a page's first ones need not wait for the welcome.
        if (this.#status.peek() === "connecting")
          await Promise.race([this.#firstHello, pause(deadline - performance.now())]);
        if (!["online", "connecting"].includes(this.#status.peek())) throw offline();
        const reply = await this.send<T>(type, request);
        this.answered.tell(type);
        return reply;
      } catch (error) {
        if (!isPassing(error) || performance.now() > deadline) throw error;
        await pause(error.frame.retry_after ?? (this.#status.peek() === "online" ? 500 : 25));
      }
    }
  }

  async rename(name: string) {
    if (this.refusal) await this.tryAgain(name);
    this.#identify(await this.ask("rename", { name }));
  }

  /** Say `hello` again after a refusal. Rejects with the reason if that does not get in either. */
  async tryAgain(name: string, token = this.#proposed?.token ?? this.#token) {
    this.#proposed = { name, token };
    this.#refusal.value = null;
    if (!this.#socket) this.#connect();
    if ((await this.statusChanges.next()) !== "online") throw this.refusal ?? offline();
  }

  /** Become the player who made this one-time code or recovery key. `label` names this device. */
  async link(code: string, label: string) {
    this.#identify(await this.ask("link", { code, label }));
    remember("named", true);
    remember("lessonOffered", true);
  }

  /** Storage comes first: another tab may have changed it while this one was not connected. */
  #saved(): Credentials {
    const current = { name: this.#name.peek(), token: this.#token };
    if (!this.#isOwn) return current;
    return {
      name: [recall("name", ""), current.name].find(showsSomething) ?? madeUpName(),
      token: recall("token", "") || current.token || randomKey(),
    };
  }

  #adopt({ name, token }: Credentials) {
    this.#token = token;
    if (this.#isOwn) remember("token", token);
    this.#identify({ name });
  }

  #identify({ name, player }: { name: string; player?: string }) {
    if (this.#isOwn) remember("name", name);
    batch(() => {
      this.#name.value = name;
      if (player) this.#player.value = player;
    });
  }

  /** Another tab has started over as a new player. */
  #followOtherTabs() {
    if (this.#saved().token === this.#token) return;
    this.#adopt(this.#saved());
    this.#proposed = this.#refusal.value = null;
    if (this.#socket) this.#drop(this.#socket);
    else this.#connect();
  }

  // Firefox delays each socket that follows a failed one, by up to a minute. So after the first
  // try, plain requests find out when the server is back. A proxy answers 5xx until then.
  async #reconnect() {
    clearTimeout(this.#retryTimer);
    const options = { method: "HEAD", signal: abortAfter(SILENCE_LIMIT) };
    const answer = await fetch(`${BASE}ws`, options).catch(() => null);
    if (this.#socket || this.refusal) return;
    if (answer && answer.status < 500) this.#connect();
    else this.#retryLater();
  }

  #retryLater() {
    clearTimeout(this.#retryTimer);
    const first = this.#failures === 0;
    const wait = Math.min(100 * 2 ** this.#failures++, 2000) * (0.5 + Math.random() / 2);
    this.#retryTimer = setTimeout(() => (first ? this.#connect() : this.#reconnect()), wait);
  }

  #connect(socket = openSocket(BASE)) {
    clearTimeout(this.#retryTimer);
    this.#socket = socket;
    const greeting = setTimeout(() => this.#drop(socket), 2 * SILENCE_LIMIT);
    socket.onclose = () => this.#drop(socket);
    socket.onmessage = ({ data }) => {
      const frame = JSON.parse(data);
      this.#heard++;
      this.#watchdog?.heard(frame);
      if (frame.type !== "ok" && frame.type !== "error") return this.pushes.tell(frame);
      this.#waiting.get(frame.id)?.(frame);
      this.#waiting.delete(frame.id);
    };
    const opened = async () => {
      try {
        const welcome = this.#greet();
        this.#helloSent.tell();
        await welcome;
      } catch (error) {
        if (error instanceof Refusal && !error.passing) this.#refusal.value = error;
        return this.#drop(socket);
      }
      clearTimeout(greeting);
      this.#failures = 0;
      this.#watch(socket);
      this.#announce("online");
    };
    if (socket.readyState === WebSocket.CONNECTING) socket.onopen = opened;
    else opened();
  }

  async #greet() {
    const credentials = this.#proposed ?? this.#saved();
    const welcome = await this.#timed("hello", credentials);
    if (this.#proposed || credentials.token === this.#saved().token) this.#adopt(welcome);
    this.#proposed = null;
    this.#url.value = welcome.url;
    this.#place.value = welcome.place;
    this.#identify(welcome);
  }

  #announce(status: Status) {
    this.#status.value = status;
    this.statusChanges.tell(status);
  }

  /** A request whose reply sets the clock. */
  async #timed<T extends "hello" | "ping">(type: T, fields: Fields<T>) {
    const sent = performance.now();
    const reply = await this.send(type, fields);
    const trip = performance.now() - sent;
    if (trip < 1000 || !this.online) this.#clockError = reply.now + trip / 2 - Date.now();
    return reply;
  }

  #ping() {
    this.#timed("ping", {}).catch(() => {});
  }

  #watch(socket: WebSocket) {
    this.#watchdog = new Watchdog(() => {
      const wanted = !document.hidden && (this.#inMatch || this.#waiting.size > 0);
      if (wanted) this.#ping();
      return wanted;
    });
    this.#watchdog.failed().then(() => this.#drop(socket));
  }

  // After a phone's sleep a dead socket still looks open; only silence tells.
  #check() {
    const [socket, heard] = [this.#socket, this.#heard];
    if (this.refusal) return;
    if (!socket) return this.#reconnect();
    if (!this.online) return;
    this.#ping();
    setTimeout(() => this.#heard === heard && this.#drop(socket), SILENCE_LIMIT);
  }

  #drop(socket: WebSocket) {
    if (socket !== this.#socket) return;
    socket.onmessage = socket.onopen = this.#socket = null;
    socket.close();
    this.#watchdog?.stop();
    this.#inMatch = false;
    for (const answer of this.#waiting.values()) answer(offline().frame);
    this.#waiting.clear();
    this.#announce(this.refusal ? "refused" : "offline");
    if (!this.refusal) this.#retryLater();
  }
}

export const server = new Connection();
