// Made-up races for the tests of watching, replays and the broadcast. Import it after ./page.

import { toJson } from "../../../../clients/web/rules/board";
import { deal } from "../../../../clients/web/rules/deal";

Object.assign(globalThis, { requestAnimationFrame: () => 0, cancelAnimationFrame() {} });
Object.assign(HTMLElement.prototype, { getAnimations: () => [] });

export const DEALT = deal("watching");
export const OPENING = toJson(DEALT.board);

export const said = (text: string) => ({ key: "made_up", values: {}, text });

/** A row whose name is its id. */
export const row = (player: string, rest: object = {}) =>
  ({
    ...{ player, name: player, kind: "person", status: "racing", place: 1, time: null },
    ...{ home: 1, goal: 26, moves: 0, penalty: 0, ...rest },
  }) as Protocol.Player;

/** A running race, as `watch` gives it, with every board at the opening. */
export function watched(match: string, players: Protocol.Player[], rest: object = {}) {
  const each = (value: unknown) => Object.fromEntries(players.map((x) => [x.player, value]));
  return {
    ...{ match, phase: "racing", total: players.length, players, spectators: 1, party: null },
    origin: { kind: "race" },
    ...{ chat: [], cohosts: [], may: [], may_for: {}, starts_at: Date.now(), idle_at: null },
    settings: { goal: 26, rank_by: "time", spectator_delay: 0 },
    ...{ opening: OPENING, boards: each(OPENING), history: each([]), followed: players, ...rest },
  };
}

export const texts = (selector: string) =>
  [...document.querySelectorAll(selector)].map((element) =>
    element.textContent.replace(/[\u2068\u2069]/g, ""),
  );
