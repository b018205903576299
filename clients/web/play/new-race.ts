// Creates a race and goes to its page.

import { server } from "../net/connection";
import { language } from "../text/language";
import { go } from "../ui/router";

const SHORT_COUNTDOWN = 3;
export const SPRINT_GOAL = 26;

const create = (settings: Fields<"create">) =>
  server.ask("create", { language: language.value.tag, ...settings });

export async function openLobby(settings: Fields<"create">) {
  const { match } = await create(settings);
  go(`m/${match}`);
}

/** A race with no lobby, against bots or ghosts. */
export async function raceAtOnce(settings: Fields<"create">) {
  const { match } = await create({ countdown: SHORT_COUNTDOWN, ...settings });
  await startAtOnce(match);
}

export async function startAtOnce(match: string) {
  await server.ask("join", { match });
  await server.ask("start", { match });
  go(`m/${match}`);
}
