// The requests to be recognised that concern this browser: its own, or as the operator's, all.

import { effect, signal, untracked } from "@preact/signals";
import { recall, remember } from "../base/storage";
import { server } from "./connection";

type Recognitions = Pick<Reply<"recognitions">, "own" | "waiting">;

const NONE: Recognitions = { own: null, waiting: [] };

export const recognitions = signal(NONE);

/** Keeps `recognitions` current. A server that is not shared is never asked. */
export function followRecognitions() {
  server.pushes.listen(null, (push) => {
    if (push.type === "recognitions_changed") recognitions.value = push;
  });
  async function read() {
    recognitions.value = await server.ask("recognitions", {}).catch(() => NONE);
  }
  effect(() => {
    if (!server.place) recognitions.value = NONE;
    else if (server.online) untracked(read);
  });
}

/** Stored, since the answer may come while this browser is closed. */
interface Asked {
  asker: string;
  path: string;
}

export async function askRecognition(fields: Fields<"ask_recognition">, path: string) {
  remember("recognition", { asker: server.player, path });
  await server.ask("ask_recognition", fields);
}

export async function withdrawRecognition() {
  await server.ask("withdraw_recognition", {});
  if (!wasRecognised()) remember("recognition", null);
}

/** The path of the party or tournament where this browser asked, if it did so as `former`. */
export function askedIn(former: string) {
  const asked = recall<Asked | null>("recognition", null);
  return asked?.asker === former ? asked.path : null;
}

/** Whether this browser has asked, and is another player than it was then. */
export function wasRecognised() {
  const asked = recall<Asked | null>("recognition", null);
  return !!asked && !!server.player && asked.asker !== server.player;
}
