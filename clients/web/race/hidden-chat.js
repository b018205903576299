// Whose chat this browser hides. Nobody else is told.

import { recall, remember } from "../base/storage.js";

const MOST_HIDDEN = 200;

/** @returns {string[]} */
export const hiddenPlayers = () => recall("hiddenChat", []);

/** @type {(player: string, hidden: boolean) => void} */
export function hideChat(player, hidden) {
  const others = hiddenPlayers().filter((each) => each !== player);
  remember("hiddenChat", hidden ? [...others, player].slice(-MOST_HIDDEN) : others);
}
