// boardgame.io, in memory, with its default updates.
import { createRequire } from 'node:module';
import { applyMove, deal, PLAYERS } from './game.mjs';

const require = createRequire(import.meta.url);
const { Server } = require('boardgame.io/server');
const { ActivePlayers, INVALID_MOVE } = require('boardgame.io/core');

const race = {
  name: 'race',
  disableUndo: true,
  setup: () => ({ boards: Array.from({ length: PLAYERS }, deal), progress: Array(PLAYERS).fill(0) }),
  turn: { activePlayers: ActivePlayers.ALL },
  playerView: ({ G, playerID }) => ({ board: G.boards[playerID], progress: G.progress }),
  moves: {
    move: {
      client: false,
      ignoreStaleStateID: true, // otherwise simultaneous moves are dropped
      move: ({ G, playerID }, seq, from, to) => {
        if (!applyMove(G.boards[playerID], from, to)) return INVALID_MOVE;
        G.progress[playerID] = seq + 1;
      },
    },
  },
};

const { appServer } = await Server({ games: [race], origins: false })
  .run({ port: { port: 0, host: '127.0.0.1' } });
console.log(`http://127.0.0.1:${appServer.address().port}/`);
