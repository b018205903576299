// Shapes shared by the modules. Only the type checker reads this file.

/** `7C`, `TH`, or `??` for a drawn card whose face has not arrived. */
type Card = string;
/** `t1`-`t16`, `c1`-`c4`, `f1`-`f8`, `w` or `s`. */
type Place = string;
/** `t3-t7` */
type Move = string;
/** Milliseconds since the start, and a gesture's moves (`+` first for autoplay), `undo` or `resign`. */
type Step = [number, string];
/** Milliseconds since the start, and cards home. */
type Pace = [number, number][];

interface Board {
  base: string;
  piles: Record<Place, Card[]>;
  stock: number;
  home: number;
}

interface BoardJson {
  base: string;
  tableau: Card[][];
  cells: (Card | null)[];
  foundations: Card[][];
  waste: Card[];
  stock: number;
}

interface Deal {
  seed: string;
  board: Board;
  stock: Card[];
}

/** A board, and the gestures that led to it and can be taken back. */
interface Position {
  board: Board;
  gestures: Move[][];
}

/** What the table needs of a game, played alone or in a race. */
interface Game {
  id: string;
  position: Position;
  goal: number;
  moves: number;
  active: boolean;
  undoRefusal(): string | null;
  play(moves: Move[], auto: boolean): void;
  undo(): void;
  /** Called when the board changes other than by `play` or `undo`; `turned` if by a drawn face. */
  onchange: (turned: boolean) => void;
}

interface Point {
  x: number;
  y: number;
}

interface Box extends Point {
  width: number;
  height: number;
}

/** Where a place lies. `step` spaces its cards, and `room` is the height that it may grow to. */
interface Spot extends Box {
  step: number;
  room: number;
}

interface Layout {
  card: { width: number; height: number };
  pitch: number;
  spots: Record<Place, Spot>;
}

type Child = Node | string | number | null | undefined | false;

/** What a page gets from the router. `signal` aborts when the visitor leaves. */
interface Visit {
  param: string;
  query: URLSearchParams;
  signal: AbortSignal;
}

/** A reply or a push; docs/protocol.md gives the fields of each. */
// biome-ignore lint/suspicious/noExplicitAny: the fields depend on the frame's type
type Frame = Record<string, any>;

interface Who {
  player: string;
  name: string;
  kind?: "person" | "bot" | "ghost";
}

interface Outcome {
  status: "racing" | "finished" | "resigned" | "timed_out";
  home: number;
  moves: number;
  place: number;
  time: number | null;
}

interface Standing extends Who, Outcome {}

/** What a race did to a player's rating. */
interface Verdict {
  too_fast: boolean;
  rating: number | null;
  change: number | null;
  provisional?: boolean;
}

interface PastMatch extends Outcome, Verdict {
  at: number;
  kind: string;
  goal: number;
  total: number;
  match: string | null;
  against: string[];
}

interface DailyRow extends Standing {
  streak: number;
  match: string | null;
}

interface RatedRow extends Who {
  place: number;
  races: number;
  rating: number;
  provisional: boolean;
}

interface SeriesRow extends Who {
  place: number;
  points: number;
  places: (number | null)[];
}

interface Row extends Standing {
  ready: boolean;
  connected: boolean;
}

interface Settings {
  countdown: number;
  time_limit: number;
  grace: number | null;
  goal: number;
  undo: "free" | "safe" | "off";
  spectator_delay: number;
  public: boolean;
}

interface ChatLine {
  player: string;
  name: string;
  text: string;
}

interface MatchState {
  match: string;
  phase: "lobby" | "countdown" | "racing" | "finished";
  host: string;
  locked: boolean;
  settings: Settings;
  seed_chosen: boolean;
  proven: boolean | null;
  origin: { kind: string; ref: string | null };
  starts_at: number | null;
  ends_at: number | null;
  players: Row[];
  total: number;
  spectators: number;
  chat: ChatLine[];
  rematch: string | null;
  seated?: boolean;
  standings?: Row[];
  seed?: string | null;
  par?: number | null;
  reason?: string;
}

/** A game played alone, as it is saved. */
interface SavedGame {
  id: string;
  seed: string;
  par: number | null;
  goal: number;
  steps: Step[];
  elapsed: number;
}

/** One player's game in a record. */
interface Run {
  standing: Standing;
  steps: Step[];
  pace: Pace;
}

/** A run after some of its steps. `moves` counts undone ones too. */
interface Moment {
  at: number;
  position: Position;
  moves: number;
}

interface LeadChange {
  at: number;
  player: string;
  home: number;
}

interface MatchRecord {
  match: string;
  text: string;
  deal: Deal;
  goal: number;
  par: number | null;
  duration: number;
  /** In order of place. */
  runs: Run[];
}

interface PlayerReview {
  player: string;
  name: string;
  place: number;
  moves: number;
  undos: number;
  wasted: number;
  pauses: { at: number; length: number; n: number }[];
  rescue: Rescue | null;
}

interface Rescue {
  n: number;
  at: number;
  board: BoardJson;
  line: Move[];
  after: "lost" | "unknown" | "winnable";
}
