// The lean form of progress.

/**
 * The `progress` that `counts` stands for, given the rows that came before it.
 * @param {Extract<Push, {type: "counts"}>} counts
 * @param {MatchState} state
 * @returns {Extract<Push, {type: "progress"}>}
 */
export function asProgress({ rows, ...rest }, { players: before, total, ends_at }) {
  const known = new Map(before.map((row) => [row.player, row]));
  const players = rows.flatMap(([player, home, moves], index) => {
    const row = known.get(player);
    return row ? [{ ...row, home, moves, place: index + 1 }] : [];
  });
  return { ...rest, type: "progress", players, total, ends_at };
}
