// Whose chat this browser hides. Nobody else is told.

import { recall, remember } from "../base/storage";

const MOST_HIDDEN = 200;

export const hiddenPlayers = () => recall<string[]>("hiddenChat", []);

export function hideChat(player: string, hidden: boolean) {
  const others = hiddenPlayers().filter((each) => each !== player);
  remember("hiddenChat", hidden ? [...others, player].slice(-MOST_HIDDEN) : others);
}
