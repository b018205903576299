// Creates a race and goes to its page.

import { server } from "../net/connection.js";
import { go } from "../ui/router.js";

const SHORT_COUNTDOWN = 3;

/** @param {Fields<"create">} settings */
export async function openLobby(settings) {
  const { match } = await server.ask("create", settings);
  go(`m/${match}`);
}

/**
 * A race with no lobby, against bots or ghosts.
 * @param {Fields<"create">} settings
 */
export async function raceAtOnce(settings) {
  const { match } = await server.ask("create", { countdown: SHORT_COUNTDOWN, ...settings });
  await server.ask("join", { match });
  await server.ask("start", { match });
  go(`m/${match}`);
}
