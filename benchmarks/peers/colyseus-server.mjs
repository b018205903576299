// Colyseus, in memory. Boards are plain server-side arrays (its cheapest form).
// Variants: "message" (progress broadcast per move), "patch" (progress in Schema state, 20 Hz).
import { Room, Server } from '@colyseus/core';
import { schema, t } from '@colyseus/schema';
import { WebSocketTransport } from '@colyseus/ws-transport';
import { applyMove, deal, PLAYERS } from './game.mjs';

const patched = process.argv[2] === 'patch';
const State = schema({ progress: t.array('uint32') }, 'State');

class Race extends Room {
  maxClients = PLAYERS;
  seats = 0;

  onCreate() {
    if (patched) {
      this.state = new State();
      this.state.progress.push(...Array(PLAYERS).fill(0));
    }
    this.onMessage('m', (client, [seq, from, to]) => {
      const { seat, piles } = client.userData;
      if (!applyMove(piles, from, to)) throw new Error('illegal move');
      client.send('a', seq);
      if (patched) this.state.progress[seat] = seq + 1;
      else this.broadcast('p', [seat, seq], { except: client });
    });
  }

  onJoin(client) {
    client.userData = { seat: this.seats++, piles: deal() };
  }
}

// By default it pings every player at the same moment, which stalls the one load generator.
const transport = new WebSocketTransport({ pingInterval: 0 });
const server = new Server({ transport, greet: false });
server.define('race', Race);
await server.listen(0, '127.0.0.1');
console.log(`http://127.0.0.1:${transport.server.address().port}/`);
