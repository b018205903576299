// The one socket: identity, requests, pushes, reconnecting and the server's clock.

import { pause } from "../ui/dom.js";
import { BASE } from "../ui/router.js";
import { randomKey, recall, remember } from "../ui/storage.js";

const PING_EVERY = 10_000;
const SILENCE_LIMIT = 5000;
const PATIENCE = 12_000;

export class Refusal extends Error {
  /** @param {Frame} frame */
  constructor(frame) {
    super(frame.message);
    this.frame = frame;
  }

  /** Whether the request should be sent again unchanged. */
  get passing() {
    return ["offline", "unavailable", "rate_limited"].includes(this.frame.code);
  }
}

const offline = () => new Refusal({ code: "offline", message: "the server can't be reached" });

function friendlyName() {
  /** @param {string} words */
  const pick = (words) => words.split(" ")[Math.floor(Math.random() * 12)];
  const mood = pick("Brisk Lucky Merry Nimble Plucky Quiet Sunny Swift Witty Bold Keen Jolly");
  return `${mood} ${pick("Otter Heron Fox Wombat Lynx Robin Hare Panda Koala Finch Gecko Seal")}`;
}

class Connection {
  player = "";
  name = recall("name", "") || friendlyName();
  token = recall("token", "") || randomKey();
  /** @type {string | null} */
  url = null;
  online = false;
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<number, (reply: Frame) => void>} */
  #waiting = new Map();
  /** @type {Set<(push: Frame) => void>} */
  #listeners = new Set();
  #lastId = 0;
  #heard = 0;
  #failures = 0;
  #retryTimer = 0;
  #clockError = 0;

  start() {
    remember("token", this.token);
    remember("name", this.name);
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
   * Hear every push, and also `online` and `offline`, until the signal aborts.
   * @param {AbortSignal} signal
   * @param {(push: Frame) => void} listener
   */
  listen(signal, listener) {
    if (signal.aborted) return;
    this.#listeners.add(listener);
    signal.addEventListener("abort", () => this.#listeners.delete(listener));
  }

  /**
   * Send once. Rejects with a `Refusal`.
   * @param {string} type
   * @param {object} fields
   * @returns {Promise<Frame>}
   */
  send(type, fields = {}) {
    return new Promise((resolve, reject) => {
      if (this.#socket?.readyState !== WebSocket.OPEN) return reject(offline());
      const id = ++this.#lastId;
      this.#waiting.set(id, (reply) =>
        reply.type === "ok" ? resolve(reply) : reject(new Refusal(reply)),
      );
      this.#socket.send(JSON.stringify({ ...fields, type, id }));
    });
  }

  /**
   * Send, and send again through short outages. Every copy has the same `key`.
   * @param {string} type
   * @param {object} fields
   */
  async ask(type, fields = {}, patience = PATIENCE) {
    const request = { key: randomKey(), ...fields };
    const deadline = performance.now() + patience;
    for (;;) {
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
    this.#identify(await this.ask("rename", { name }));
  }

  /**
   * Become the player who made this one-time code.
   * @param {string} code
   */
  async link(code) {
    this.#identify(await this.ask("link", { code }));
    remember("named", true);
  }

  /** @param {Frame} reply */
  #identify({ name, player = this.player, url = this.url }) {
    Object.assign(this, { player, name, url });
    remember("name", name);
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
      if (frame.type !== "ok" && frame.type !== "error") return this.#tell(frame);
      this.#waiting.get(frame.id)?.(frame);
      this.#waiting.delete(frame.id);
    };
    socket.onopen = async () => {
      try {
        this.#identify(await this.#timed("hello", { name: this.name, token: this.token }));
      } catch {
        return this.#drop(socket);
      }
      clearTimeout(greeting);
      this.online = true;
      this.#failures = 0;
      this.#tell({ type: "online" });
    };
  }

  /**
   * A request whose reply sets the clock.
   * @param {string} type
   */
  async #timed(type, fields = {}) {
    const sent = performance.now();
    const reply = await this.send(type, fields);
    const trip = performance.now() - sent;
    if (trip < 1000 || !this.online) this.#clockError = reply.now + trip / 2 - Date.now();
    return reply;
  }

  // After a phone's sleep a dead socket still looks open; only silence tells.
  #check() {
    const [socket, heard] = [this.#socket, this.#heard];
    if (!socket) return this.#connect();
    if (!this.online) return;
    this.#timed("ping").catch(() => {});
    setTimeout(() => this.#heard === heard && this.#drop(socket), SILENCE_LIMIT);
  }

  /** @param {WebSocket} socket */
  #drop(socket) {
    if (socket !== this.#socket) return;
    socket.onmessage = socket.onopen = this.#socket = null;
    socket.close();
    this.online = false;
    for (const answer of this.#waiting.values()) answer(offline().frame);
    this.#waiting.clear();
    this.#tell({ type: "offline" });
    const wait = Math.min(100 * 2 ** this.#failures++, 3000) * (0.5 + Math.random() / 2);
    this.#retryTimer = setTimeout(() => this.#connect(), wait);
  }

  /** @param {Frame} push */
  #tell(push) {
    for (const listener of [...this.#listeners]) listener(push);
  }
}

export const server = new Connection();
