// The types that the modules share; the server's messages are in protocol.d.ts. Only the type
// checker reads this file.

/** `7C`, `TH`, or `??` for a drawn card whose face has not arrived. */
type Card = string;
/** `t1`-`t16`, `c1`-`c4`, `f1`-`f8`, `w` or `s`. */
type Place = string;
/** `t3-t7` */
type Move = string;
/** Milliseconds since the start, and a gesture's moves (`+` first for autoplay), `undo` or `resign`. */
type Step = [number, string];
/** Milliseconds since the start, and cards home. */
type Pace = Protocol.PlayerReview["pace"];

interface Board {
  base: string;
  piles: Record<Place, Card[]>;
  stock: number;
  home: number;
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

/** What the table needs of a game, alone or in a race. Its fields are read from signals. */
interface Game {
  readonly id: string;
  readonly position: Position;
  readonly goal: number;
  readonly moves: number;
  readonly active: boolean;
  /** Told when a drawn card's face arrives after the draw. */
  readonly turned?: import("./base/listeners").Listeners<void>;
  undoRefusal(): import("./text/messages").Phrase | null;
  /** Why this game won't take a gesture that the rules allow. */
  playRefusal?(moves: Move[]): import("./text/messages").Phrase | null;
  play(moves: Move[], auto: boolean): void;
  undo(): void;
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

type RequestType = keyof Protocol.Requests;
type Fields<T extends RequestType> = Protocol.Requests[T];
type Reply<T extends RequestType> = Protocol.Replies[T];
type Push = Protocol.Pushes[keyof Protocol.Pushes];

/** A request's fields as an argument, which can be left out if none of them is required. */
type Arguments<F> = Partial<F> extends F ? [fields?: F] : [fields: F];

/** An error from the server, or the client's own `offline`. */
type RefusalFrame = Omit<Protocol.Error, "id" | "code"> & {
  code: Protocol.Error["code"] | "offline";
};

type MatchState = Omit<Reply<"look">, "id" | "type">;

/** Enough of a player to show a name. */
type Who = Pick<Protocol.Player, "player" | "name"> &
  Partial<Pick<Protocol.Player, "kind" | "team">>;
type Outcome = Pick<Protocol.Player, "status" | "ended" | "home" | "moves" | "place" | "time">;

type Marks = Pick<Protocol.Player, "form" | "form_until" | "hints" | "helped">;

interface Standing extends Who, Outcome, Marks, Pick<Protocol.Player, "goal" | "penalty"> {}

/** A game played alone, as it is saved. */
interface SavedGame {
  id: string;
  seed: string;
  par: number | null;
  goal: number;
  steps: Step[];
  elapsed: number;
  playedAt: number;
  /** These two follow from the steps. They are here so that a list need not play every game. */
  home: number;
  over: boolean;
  practice?: Practice;
}

/** Where a practice game began: after this many steps and moves of the game of `name`. */
interface Practice {
  name: string;
  steps: number;
  moves: number;
}

/** Who took the lead, and with what share of their goal. */
interface LeadChange extends Protocol.LeadChange {
  share: number;
}

/** The settings that say what a race is for. */
type RaceRules = Pick<Protocol.Settings, "goal" | "rank_by">;
