// The connection to the server: identity, requests, pushes, reconnecting and the server's clock.

import { BASE } from "../base/address.js";
import { Listeners } from "../base/listeners.js";
import { showsSomething } from "../base/look-alikes.js";
import { randomKey, recall, remember } from "../base/storage.js";
import { pause } from "../base/timers.js";
import { Watchdog } from "./watchdog.js";

const PING_EVERY = 10_000;
const SILENCE_LIMIT = 5000;
const PATIENCE = 12_000;

export class Refusal extends Error {
  /** @param {RefusalFrame} frame */
  constructor(frame) {
    super(frame.message);
    this.frame = frame;
  }

  /** Whether the request should be sent again unchanged. */
  get passing() {
    return ["offline", "unavailable", "rate_limited"].includes(this.frame.code);
  }
}

const offline = (message = "the server can't be reached") =>
  new Refusal({ type: "error", code: "offline", key: "offline", values: {}, message });

function friendlyName() {
  /** @param {string} words */
  const pick = (words) => words.split(" ")[Math.floor(Math.random() * 12)];
  const mood = pick("Brisk Lucky Merry Nimble Plucky Quiet Sunny Swift Witty Bold Keen Jolly");
  return `${mood} ${pick("Otter Heron Fox Wombat Lynx Robin Hare Panda Koala Finch Gecko Seal")}`;
}

class Connection {
  player = "";
  name = "";
  token = "";
  /** @type {string | null} */
  url = null;
  online = false;
  /** Why the server refused `hello`. Only `tryAgain` reconnects after that. @type {Refusal | null} */
  refusal = null;
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<number, (reply: Reply<RequestType> | RefusalFrame) => void>} */
  #waiting = new Map();
  /** Every push, also of a type that this version does not know. @type {Listeners<Push>} */
  pushes = new Listeners();
  /** @type {Listeners<"online" | "offline" | "refused">} */
  status = new Listeners();
  /** Told whenever the server says who this is. @type {Listeners<void>} */
  identified = new Listeners();
  /** @type {Watchdog | null} */
  #watchdog = null;
  #inMatch = false;
  #isOwn = true;
  #lastId = 0;
  #heard = 0;
  #failures = 0;
  #retryTimer = 0;
  #clockError = 0;

  /** @param {{name: string, token: string}} [other] Who to be, if not this browser's player. */
  start(other) {
    this.#isOwn = !other;
    this.name = other?.name ?? [recall("name", "")].find(showsSomething) ?? friendlyName();
    this.token = other?.token ?? (recall("token", "") || randomKey());
    this.pushes.listen(null, (push) => push.type === "identity" && this.#identify(push));
    this.#remember();
    const check = () => document.hidden || this.#check();
    setInterval(check, PING_EVERY);
    addEventListener("online", check);
    document.addEventListener("visibilitychange", check);
    this.#connect();
  }

  /** The time by the server's clock. */
  now() {
    return Date.now() + this.#clockError;
  }

  /**
   * Send once. Rejects with a `Refusal`.
   * @template {RequestType} T
   * @param {T} type
   * @param {Fields<T>} fields
   * @returns {Promise<Reply<T>>}
   */
  send(type, fields) {
    return new Promise((resolve, reject) => {
      if (this.#socket?.readyState !== WebSocket.OPEN) return reject(offline());
      const id = ++this.#lastId;
      this.#inMatch ||= type === "join" || type === "watch";
      this.#waiting.set(id, (reply) =>
        reply.type === "ok" ? resolve(/** @type {Reply<T>} */ (reply)) : reject(new Refusal(reply)),
      );
      this.#socket.send(JSON.stringify({ ...fields, type, id }));
    });
  }

  /**
   * Send, and send again through short outages. Every copy has the same `key`.
   * @template {RequestType} T
   * @param {T} type
   * @param {Fields<T>} fields
   */
  async ask(type, fields, patience = PATIENCE) {
    const request = { key: randomKey(), ...fields };
    const deadline = performance.now() + patience;
    for (;;) {
      if (this.refusal) throw offline("the server did not let you in");
      try {
        if (!this.online) throw offline();
        return await this.send(type, request);
      } catch (error) {
        if (!(error instanceof Refusal && error.passing) || performance.now() > deadline)
          throw error;
        await pause(error.frame.retry_after ?? (this.online ? 500 : 25));
      }
    }
  }

  /** @param {string} name */
  async rename(name) {
    if (this.refusal) await this.tryAgain(name);
    this.#identify(await this.ask("rename", { name }));
  }

  /**
   * Say `hello` again after a refusal. Rejects with the reason if that does not get in either.
   * @param {string} name
   */
  async tryAgain(name, token = this.token) {
    Object.assign(this, { name, token, refusal: null });
    if (!this.#socket) this.#connect();
    if ((await this.status.next()) !== "online") throw this.refusal ?? offline();
  }

  /**
   * Become the player who made this one-time code or recovery key.
   * @param {string} code
   * @param {string} label what to call this device
   */
  async link(code, label) {
    this.#identify(await this.ask("link", { code, label }));
    remember("named", true);
  }

  /** @param {{name: string, player?: string, url?: string | null}} reply */
  #identify({ name, player = this.player, url = this.url }) {
    Object.assign(this, { player, name, url });
    this.#remember();
    this.identified.tell();
  }

  #remember() {
    if (!this.#isOwn) return;
    remember("name", this.name);
    remember("token", this.token);
  }

  // Firefox delays each socket that follows a failed one, by up to a minute. So after the first
  // try, plain requests find out when the server is back. A proxy answers 5xx until then.
  async #reconnect() {
    clearTimeout(this.#retryTimer);
    const options = { method: "HEAD", signal: AbortSignal.timeout(SILENCE_LIMIT) };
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

  #connect() {
    clearTimeout(this.#retryTimer);
    const socket = new WebSocket(`${BASE.replace(/^http/, "ws")}ws`, "skippy.v1.json");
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
    socket.onopen = async () => {
      try {
        this.#identify(await this.#timed("hello", { name: this.name, token: this.token }));
      } catch (error) {
        if (error instanceof Refusal && !error.passing) this.refusal = error;
        return this.#drop(socket);
      }
      clearTimeout(greeting);
      this.online = true;
      this.#failures = 0;
      this.#watch(socket);
      this.status.tell("online");
    };
  }

  /**
   * A request whose reply sets the clock.
   * @template {"hello" | "ping"} T
   * @param {T} type
   * @param {Fields<T>} fields
   */
  async #timed(type, fields) {
    const sent = performance.now();
    const reply = await this.send(type, fields);
    const trip = performance.now() - sent;
    if (trip < 1000 || !this.online) this.#clockError = reply.now + trip / 2 - Date.now();
    return reply;
  }

  /** @param {WebSocket} socket */
  #watch(socket) {
    this.#watchdog = new Watchdog(() => {
      const wanted = !document.hidden && (this.#inMatch || this.#waiting.size > 0);
      if (wanted) this.#timed("ping", {}).catch(() => {});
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
    this.#timed("ping", {}).catch(() => {});
    setTimeout(() => this.#heard === heard && this.#drop(socket), SILENCE_LIMIT);
  }

  /** @param {WebSocket} socket */
  #drop(socket) {
    if (socket !== this.#socket) return;
    socket.onmessage = socket.onopen = this.#socket = null;
    socket.close();
    this.#watchdog?.stop();
    this.#inMatch = false;
    this.online = false;
    for (const answer of this.#waiting.values()) answer(offline().frame);
    this.#waiting.clear();
    this.status.tell(this.refusal ? "refused" : "offline");
    if (!this.refusal) this.#retryLater();
  }
}

export const server = new Connection();
