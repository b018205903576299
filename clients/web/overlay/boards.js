// The big screen's boards, as the director chooses them.

import { fill, h, setText } from "../legacy/dom.js";
import { count, ordinal } from "../legacy/format.js";
import { nameInText } from "../legacy/players.js";
import { Gallery } from "../viewer/gallery.js";
import { direct, openingShot, pageOf } from "./director.js";

/** @import { LiveBoards } from "../net/live-boards.js" */
/** @import { Shot } from "./director.js" */

const RETRY_AFTER = 1000;

/** @type {(live: LiveBoards, signal: AbortSignal, opened: number) => {element: HTMLElement, update: (now: number) => void}} */
export function directedBoards(live, signal, opened) {
  const { match } = live;
  const { state } = match;
  const gallery = new Gallery(state.settings.goal, signal);
  const caption = h("h2", "shot");
  let shot = openingShot(opened);
  // Which boards the server has been asked for, and which it is sending.
  let [asked, sent] = ["", ""];
  /** @type {Shot | null} */
  let captioned = null;

  /** @param {{offset: number} | {follow: string[]}} boards */
  function isSent(boards) {
    // Someone who joins late belongs on a page too.
    const key = JSON.stringify([boards, state.total]);
    if (key !== asked && asked === sent) {
      asked = key;
      match.watch({ ...boards, unseen: true }).then(
        () => (sent = key),
        () => setTimeout(() => (asked = sent = ""), RETRY_AFTER),
      );
    }
    return key === sent && key === asked;
  }

  /** @param {number} now */
  function update(now) {
    const { players, total, settings, starts_at: start } = state;
    const begun = start !== null && now >= start + settings.spectator_delay * 1000;
    shot = begun ? direct(shot, { players, total, goal: settings.goal }, now) : openingShot(now);
    const page = pageOf(total, shot.page);
    const isField = shot.kind === "field";
    // Until the new shot's boards arrive, the last ones stay.
    if (!isSent(isField ? { offset: page.start } : { follow: shot.players })) return;
    const rows = isField
      ? live.rowsFrom(page.start, page.end - page.start)
      : shot.players.flatMap((player) => live.rows.get(player) ?? []);
    const exhibits = rows.map((row) => ({ row, board: live.boardOf(row.player) }));
    gallery.show(exhibits, total, true);
    if (isField) {
      const part = `The field · ${(shot.page % page.pages) + 1} of ${page.pages}`;
      setText(caption, page.pages > 1 ? part : total === 2 ? "Head to head" : "The field");
    } else if (shot.kind === "fight" && rows.length > 1) {
      const gap = Math.abs(rows[0].home - rows[1].home);
      const place = ordinal(Math.min(rows[0].place, rows[1].place));
      setText(caption, `The fight for ${place} · ${gap ? `${count(gap, "card")} apart` : "level"}`);
    } else if (shot.kind !== "lead") setText(caption, "The home straight");
    else if (shot !== captioned && rows.length)
      fill(caption, nameInText(rows[0]), " takes the lead");
    captioned = shot;
  }
  return { element: h("div", { class: "boards", inert: true }, caption, gallery.element), update };
}
