// A short player: node --experimental-websocket player.mjs http://127.0.0.1:8420/m/K7QM3X
// It sends home what it can and otherwise draws. Node 22 and later need no flag.

const [, server, kind, code] = process.argv[2]?.match(/^http(.*)\/(m|party)\/(\w+)/) ?? [];
if (!code) throw new Error("give a race's or a party's link, such as http://127.0.0.1:8420/m/K7QM3X");

const RANKS = "A23456789TJQK";
const SUITS = "CCDDHHSS"; // of the foundations f1 to f8

const socket = new WebSocket(`ws${server}/ws`, "skippy.v1.json");
const waiting = new Map();
let lastId = 0;
let me;
let match;

/** Sends a request, and resolves with its `ok`. */
function ask(type, fields) {
  const id = ++lastId;
  socket.send(JSON.stringify({ type, id, ...fields }));
  return new Promise((resolve) => waiting.set(id, resolve)).then(async (reply) => {
    if (reply.type === "ok") return reply;
    if (reply.code !== "rate_limited" && reply.code !== "unavailable") throw reply;
    await new Promise((resolve) => setTimeout(resolve, reply.retry_after ?? 500));
    return ask(type, fields);
  });
}

/** Moves one card home on our copy of the board, and gives that move if there is one. */
function sendHome({ base, tableau, waste, foundations }) {
  const sources = [...tableau.map((pile, index) => [`t${index + 1}`, pile]), ["w", waste]];
  for (const [index, foundation] of foundations.entries()) {
    const wanted = RANKS[(RANKS.indexOf(base) + foundation.length) % 13] + SUITS[index];
    const [place, pile] = sources.find(([, pile]) => pile.at(-1) === wanted) ?? [];
    if (pile && foundation.length < 13) {
      foundation.push(pile.pop());
      return `${place}-f${index + 1}`;
    }
  }
}

async function play(board) {
  for (let n = 1; ; n++) {
    const move = sendHome(board) ?? (board.stock-- > 0 && "s-w");
    if (!move) return ask("resign", { match });
    const { drawn } = await ask("move", { match, n, moves: [move] });
    if (drawn) board.waste.push(drawn);
  }
}

function stop(error) {
  if (error.code === "wrong_phase" && me) return; // our race is over: wait for `finished`
  console.error(error.message);
  process.exit(1);
}

async function enter() {
  const { player } = await ask("hello", { name: "Node", bot: true });
  match = kind === "party" ? (await ask("party", { party: code })).match : code;
  const { board } = await ask("join", { match });
  me = player;
  await (board ? play(board) : ask("ready", { match })); // a latecomer gets a board at once
}

socket.onopen = () => enter().catch(stop);
socket.onerror = socket.onclose = () => stop({ message: "no connection to the server" });
socket.onmessage = ({ data }) => {
  const frame = JSON.parse(data);
  waiting.get(frame.id)?.(frame);
  waiting.delete(frame.id);
  if (frame.type === "started") play(frame.board).catch(stop);
  if (frame.type === "removed") stop({ message: "the host removed this player" });
  if (frame.type === "finished") {
    const { place, home } = frame.standings.find((row) => row.player === me);
    console.log(`Place ${place} of ${frame.standings.length}, with ${home} cards home`);
    process.exit(0);
  }
};
