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
  party: string;
}

export async function askRecognition(fields: Fields<"ask_recognition">) {
  remember("recognition", { asker: server.player, party: fields.party });
  await server.ask("ask_recognition", fields);
}

export async function withdrawRecognition() {
  await server.ask("withdraw_recognition", {});
  if (!wasRecognised()) remember("recognition", null);
}

/** The party in which this browser asked to be recognised, if it did so as the player `former`. */
export function askedIn(former: string) {
  const asked = recall<Asked | null>("recognition", null);
  return asked?.asker === former ? asked.party : null;
}

/** Whether this browser has asked, and is another player than it was then. */
export function wasRecognised() {
  const asked = recall<Asked | null>("recognition", null);
  return !!asked && !!server.player && asked.asker !== server.player;
}
