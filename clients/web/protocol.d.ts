// Generated from race_server/protocol by `make protocol`. Do not edit.

declare namespace Protocol {
  interface Requests {
    /** List the members whom a visitor through the tunnel may ask to be recognised as. */
    absent_members: {
      party: string;
    };
    /** Seat a bot, as the host in the lobby. */
    add_bot: {
      level: number;
      key?: string | null;
      match: string;
    };
    /** As the host of a friendly race, let a player have hints before it has its winner. */
    allow_hints: {
      player: string;
      allowed?: boolean;
      match: string;
    };
    /** List the days that have been played. */
    archive: {
      offset?: number;
      limit?: number;
    };
    /** Ask to be recognised as `player`, or as the member called `name`, in place of any other. */
    ask_recognition: {
      player?: string | null;
      name?: string;
      /** Names this device to the operator and the player. */
      label?: string;
      party: string;
    };
    /** Share all seated players out evenly by recent pace, as the host in the lobby. */
    balance_teams: {
      match: string;
    };
    /** Call an open deal off, as the owner or a co-host. It then counts for nothing. */
    cancel_deal: {
      party: string;
      deal: string;
    };
    /** Call the tournament off, with any current heats, as the owner. */
    cancel_tournament: {
      tournament: string;
    };
    /** Rank a finished match's players with everyone who has raced its ghosts. */
    challenge: {
      match: string;
      offset?: number;
      limit?: number;
    };
    /** Say something to everyone in the match, and in its party. */
    chat: {
      text: string;
      key?: string | null;
      match: string;
    };
    /** Name a co-host or dismiss one, as the owner. */
    cohost: {
      player: string;
      cohost?: boolean;
      party: string;
    };
    /** Make a match and be its host. `seed`, `ghosts`, `daily`, `day` or `rounds` picks the deal. */
    create: {
      key?: string | null;
      seed?: string | null;
      bots?: number[] | null;
      ghosts?: string | null;
      daily?: boolean;
      day?: string | null;
      rounds?: number | null;
      title?: string | null;
      /** The language of its links' previews: en, es, fr, de, zh-Hans or ar. */
      language?: string;
      countdown?: number;
      time_limit?: number;
      grace?: number | null;
      goal?: number;
      undo?: "free" | "off" | "safe";
      spectator_delay?: number;
      public?: boolean;
      teams?: number | null;
      ranked?: boolean;
      rank_by?: "moves" | "time";
    };
    /** Open a tournament's sign-up, be its owner, and follow it. The owner is not entered. */
    create_tournament: {
      title: string;
      heat_size?: number;
      /** From each heat. By default half, rounded down. */
      advance?: number | null;
      starts_at?: number | null;
      /** Seconds for which a round waits for its players. */
      pause?: number;
      /** Let the server's chat channel hear of it. */
      announce?: boolean;
      /** The language of its links' previews: en, es, fr, de, zh-Hans or ar. */
      language?: string;
      key?: string | null;
      countdown?: number;
      time_limit?: number;
      grace?: number | null;
      goal?: number;
      undo?: "free" | "off" | "safe";
      spectator_delay?: number;
      public?: boolean;
      teams?: number | null;
      ranked?: boolean;
      rank_by?: "moves" | "time";
    };
    /** Read the board of a UTC date such as `2026-12-25`, or today's. */
    daily: {
      day?: string | null;
      offset?: number;
      limit?: number;
    };
    /** Get a seed's par, or without a seed a random deal that is proven winnable. */
    deal: {
      seed?: string | null;
    };
    /** Decline requests, as the operator. */
    decline_recognition: {
      requests: string[];
    };
    /** Delete all that someone has said in the party, as the host. They are told. */
    delete_lines: {
      player: string;
      match: string;
    };
    /** List one's own devices. */
    devices: {};
    /** Change the time and the settings before the start, as the owner. What is left out stays. */
    edit_tournament: {
      countdown?: number;
      time_limit?: number;
      grace?: number | null;
      goal?: number;
      undo?: "free" | "off" | "safe";
      spectator_delay?: number;
      public?: boolean;
      teams?: number | null;
      ranked?: boolean;
      rank_by?: "moves" | "time";
      tournament: string;
      title?: string;
      heat_size?: number;
      /** Half if null, or with a new heat size. */
      advance?: number | null;
      starts_at?: number | null;
      pause?: number;
      announce?: boolean;
      /** Not needed: a repeat changes nothing. */
      key?: string | null;
    };
    /** Finish the race now: as the host, or from `idle_at` as a player who is done. */
    end: {
      match: string;
    };
    /** Sign up, and follow the tournament. */
    enter: {
      tournament: string;
    };
    /** Enter a bot during sign-up, as the owner. */
    enter_bot: {
      level: number;
      key?: string | null;
      tournament: string;
    };
    /** Erase the name, chat and profile of `player`, who must be the asker, for good. The reply says who the asker now is. Stored matches are scrubbed in the background. */
    erase: {
      player: string;
    };
    /** Set everyone's goal from their recent pace, as the host in the lobby. */
    even_out: {
      match: string;
    };
    /** Make another person the host. From the party's owner, that gives the party away. */
    hand_over: {
      player: string;
      match: string;
    };
    /** Give a player a goal of their own, as the host in the lobby. Null lifts it. */
    handicap: {
      player: string;
      goal: number | null;
      match: string;
    };
    /** Say who this is, before anything else. Without a `token`, the server makes one. */
    hello: {
      name: string;
      token?: string | null;
      bot?: boolean;
    };
    /** Ask what to play on a board that nobody is racing on, or as a racer who may have hints. */
    hint: {
      board: object;
    };
    /** List a player's matches, or one's own. */
    history: {
      player?: string | null;
      offset?: number;
      limit?: number;
    };
    /** Take a seat, or take it back. */
    join: {
      match: string;
    };
    /** Store games as a finished match. The runs are ghosts, but for the first if it is `own`. */
    keep: {
      seed: string;
      runs: KeptRun[];
      goal?: number | null;
      key?: string | null;
      own?: boolean;
      rank_by?: "moves" | "time";
    };
    /** Remove a player, a spectator, a bot or a ghost from the match and its party, as the host. */
    kick: {
      player: string;
      match: string;
    };
    /** Read the ratings. */
    leaderboard: {
      offset?: number;
      limit?: number;
    };
    /** Give the seat up before the start, or resign after it, and stop the pushes. */
    leave: {
      match: string;
    };
    /** Become the player who made `code`, a link code or a recovery key, and leave all matches. */
    link: {
      code: string;
      /** What to call this device in the player's list. */
      label?: string;
    };
    /** Make a code with which another device becomes this player. */
    link_code: {};
    /** Keep new players out, as the host. */
    lock: {
      locked?: boolean;
      match: string;
    };
    /** See a match without entering it. */
    look: {
      match: string;
    };
    /** Play a gesture, whole or not at all, as action `n`. `auto` adds it to the one before. */
    move: {
      n: number;
      moves: string[];
      auto?: boolean;
      match: string;
    };
    /** Stop someone's new lines in the whole party, as the host. */
    mute: {
      player: string;
      muted?: boolean;
      match: string;
    };
    /** End the season and start the next, as the owner or a co-host. */
    new_season: {
      party: string;
    };
    /** Ask for a series' current round, which is a new one if the last has finished. */
    next_round: {
      series: string;
      /** For a host. Null keeps the last match's setting. */
      public?: boolean | null;
    };
    /** Get the overlay code, as the owner or a co-host. */
    overlay: {
      /** Make a new one, which shuts every overlay out. */
      renew?: boolean;
      party: string;
    };
    /** List this player's recent parties. */
    parties: {};
    /** Read a party. `follow` true comes in as a member and starts its pushes; false stops them. */
    party: {
      follow?: boolean | null;
      /** For an overlay: only read, and be on no list. */
      unseen?: boolean;
      party: string;
    };
    /** Read today's daily board of a party's members. */
    party_daily: {
      party: string;
    };
    /** Ask what has happened in a party since this player last came. */
    party_news: {
      party: string;
    };
    /** Hold the next round back or let it go, as the owner. Open heats go on. */
    pause_tournament: {
      paused?: boolean;
      tournament: string;
    };
    /** Ask for the server's time. The reply overtakes those of slower requests. */
    ping: {};
    /** Get the asker's one attempt at a posted deal, to `join` and `start`. */
    play_deal: {
      party: string;
      deal: string;
    };
    /** Post a new secret deal, as the owner or a co-host. It has the party's handicaps. */
    post_deal: {
      party: string;
      /** Milliseconds since the epoch, by the server's clock. */
      closes_at: number;
      /** Handicaps by player id, in place of the party's. */
      goals?: Record<string, number> | null;
      /** Set the members' goals from their pace. */
      even_out?: boolean;
      key?: string | null;
      countdown?: number;
      time_limit?: number;
      grace?: number | null;
      goal?: number;
      undo?: "free" | "off" | "safe";
      spectator_delay?: number;
      public?: boolean;
      teams?: number | null;
      ranked?: boolean;
      rank_by?: "moves" | "time";
    };
    /** Read a player's profile, or one's own. */
    profile: {
      player?: string | null;
    };
    /** Find a public race to join. */
    quick: {};
    /** List the public races. */
    races: {};
    /** Show a reaction to everyone in the match. */
    react: {
      reaction: "cheer" | "heart" | "laugh" | "oops" | "wow";
      key?: string | null;
      match: string;
    };
    /** Let a kicked player back in, as the owner or a co-host. */
    readmit: {
      player: string;
      party: string;
    };
    /** Get ready. The countdown starts once two or more are in and all are ready. */
    ready: {
      ready?: boolean;
      match: string;
    };
    /** Confirm a request, as the operator. Its device is linked to the member. */
    recognise: {
      request: string;
    };
    /** Read the requests to be recognised that concern this connection, and start their pushes. */
    recognitions: {};
    /** Read a finished match's record, a page at a time. */
    record: {
      cursor?: string | null;
      match: string;
    };
    /** Make a key with which any device can become this player. The one before stops working. */
    recovery_key: {};
    /** Ask for the next match after the finish. It is the same for everyone. */
    rematch: {
      /** For a host. Null keeps the last match's setting. */
      public?: boolean | null;
      match: string;
    };
    /** Take a player or a bot out for good, as the owner. */
    remove_entrant: {
      player: string;
      tournament: string;
    };
    /** Take a new name, on this connection and on the boards. */
    rename: {
      name: string;
    };
    /** Report a person to the operator, with their name and recent lines. They are not told. */
    report: {
      player: string;
      /** Where they were met: a match, or a party. Null for their profile. */
      match?: string | null;
      /** Any text. Clients offer `chat`, `name` and `cheating`. */
      reason?: string;
    };
    /** Have the heat with the code `match` raced again on a new deal, as the owner. */
    rerace: {
      match: string;
      tournament: string;
    };
    /** Stop racing, and keep the count of cards home. */
    resign: {
      match: string;
    };
    /** Ask whether a code is a match's, a party's, a series' or a tournament's. */
    resolve: {
      code: string;
    };
    /** Ask what a finished match did to its players' ratings. */
    result: {
      match: string;
    };
    /** Read the standings of a match, a series, a party or a tournament, without entering it. */
    results: {
      code: string;
      /** The first series, whose code is also its party's. */
      series?: boolean;
      /** Add the table as CSV. */
      csv?: boolean;
    };
    /** Review a finished match. Naming a `player` makes sure of that one's rescue. */
    review: {
      player?: string | null;
      /** While the deal is closed, take what can be said of one's own attempt. */
      early?: boolean;
      match: string;
    };
    /** Once the race has its winner, go back to the last position that can be won, as action `n`. */
    rewind: {
      n: number;
      match: string;
    };
    /** Read a series' table. */
    series: {
      series: string;
    };
    /** Change the given settings, as the host in the lobby. */
    settings: {
      match: string;
      countdown?: number;
      time_limit?: number;
      grace?: number | null;
      goal?: number;
      undo?: "free" | "off" | "safe";
      spectator_delay?: number;
      public?: boolean;
      teams?: number | null;
      ranked?: boolean;
      rank_by?: "moves" | "time";
    };
    /** Read the split times of a race: one's own at any time, and any once it has finished. */
    splits: {
      match: string;
    };
    /** Start the countdown, as the host. */
    start: {
      match: string;
    };
    /** Close the sign-up and draw the first round now, as the owner. */
    start_tournament: {
      tournament: string;
    };
    /** Go to a team, counted from 1, in the lobby. The host can send another `player`. */
    team: {
      team: number;
      player?: string | null;
      match: string;
    };
    /** Name the party, as its owner or a co-host. Empty text takes the title away. */
    title: {
      title: string;
      party: string;
    };
    /** Read a tournament. `follow` true starts its pushes, and false stops them. */
    tournament: {
      follow?: boolean | null;
      tournament: string;
    };
    /** List the tournaments that this player owns or has entered. */
    tournaments: {};
    /** Take the last gesture back, as action `n`. */
    undo: {
      n: number;
      match: string;
    };
    /** Take a device from `player`, who must be the asker. The reply says who the asker now is. */
    unlink: {
      device: string;
      player: string;
    };
    /** Stop a spectator's pushes. */
    unwatch: {
      match: string;
    };
    /** Follow the boards of the players in `follow`, or else a page that starts at `offset`. */
    watch: {
      follow?: string[] | null;
      offset?: number;
      /** If the race is over, show that whatever its delay. */
      skip_delay?: boolean;
      /** For an overlay: watch without being at the party. */
      unseen?: boolean;
      match: string;
    };
    /** Take the entry back, or after the start give up. */
    withdraw: {
      tournament: string;
    };
    /** Take back this device's request, or put away its answer. */
    withdraw_recognition: {};
  }

  interface Replies {
    /** Whom the asker could say that they are, the latest seen first. */
    absent_members: {
      id: number;
      type: "ok";
      /** Null while the lock hides them: ask by `name`. */
      members: AbsentMember[] | null;
    };
    /** Done, with nothing to tell. */
    add_bot: {
      id: number;
      type: "ok";
    };
    /** Done, with nothing to tell. */
    allow_hints: {
      id: number;
      type: "ok";
    };
    /** The past days that have been played, newest first. */
    archive: {
      id: number;
      type: "ok";
      total: number;
      days: ArchivedDay[];
    };
    /** Done, with nothing to tell. */
    ask_recognition: {
      id: number;
      type: "ok";
    };
    /** Done, with nothing to tell. */
    balance_teams: {
      id: number;
      type: "ok";
    };
    /** Done, with nothing to tell. */
    cancel_deal: {
      id: number;
      type: "ok";
    };
    /** Done, with nothing to tell. */
    cancel_tournament: {
      id: number;
      type: "ok";
    };
    /** A challenge's ranking. Games with a handicap are left out of it. */
    challenge: {
      id: number;
      type: "ok";
      match: string;
      goal: number;
      rank_by: "time" | "moves";
      /** False if nobody made a move: there is nothing to race. */
      has_ghosts: boolean;
      total: number;
      rows: ChallengeRow[];
      /** Null while there is an `attempt`. */
      you: ChallengeRow | null;
      /** The asker's attempt that counts, while it is unfinished: `join` it. */
      attempt: string | null;
      /** The rule by which the rows are ranked. */
      order: Sentence;
    };
    /** Done, with nothing to tell. */
    chat: {
      id: number;
      type: "ok";
    };
    /** Done, with nothing to tell. */
    cohost: {
      id: number;
      type: "ok";
    };
    /** A new match, and the code of its series if it is a first round. */
    create: {
      id: number;
      type: "ok";
      match: string;
      commitment: string;
      /** Null for a daily deal. */
      party: string | null;
      series?: string;
    };
    /** The new tournament's code. */
    create_tournament: {
      id: number;
      type: "ok";
      tournament: string;
    };
    /** A day's board. `seed` is null until the day is `open`. */
    daily: {
      id: number;
      type: "ok";
      day: string;
      today: string;
      /** Milliseconds since the epoch, by the server's clock. */
      ends_at: number;
      /** Milliseconds since the epoch, by the server's clock. */
      opens_at: number;
      open: boolean;
      seed: string | null;
      total: number;
      rows: DailyRow[];
      you: DailyRow | null;
      /** Whether the asker's counting attempt is used. */
      played: boolean;
      /** The asker's attempt that counts, while it is unfinished: `join` it. */
      attempt: string | null;
      /** The rule by which the rows are ranked. */
      order: Sentence;
      streak: number;
      /** Says that the board can't tell who has seen the deal. */
      trust: Sentence;
      /** The asker's result, as a line to post. */
      share: string | null;
      /** The lines to post under `share`. */
      picture: string[];
      /** The attempt that `you` tells of, to `review`. */
      own_match: string | null;
    };
    /** A deal to play alone. */
    deal: {
      id: number;
      type: "ok";
      seed: string;
      /** The number of moves in the solver's win, if it found one. */
      par: number | null;
    };
    /** Done, with nothing to tell. */
    decline_recognition: {
      id: number;
      type: "ok";
    };
    /** Done, with nothing to tell. */
    delete_lines: {
      id: number;
      type: "ok";
    };
    /** The player's devices, oldest first. */
    devices: {
      id: number;
      type: "ok";
      devices: Device[];
      /** When the recovery key was made, if it was. */
      recovery_key_at: number | null;
      /** Who this device goes back to if unlinked; null for a new player. */
      former_name: string | null;
    };
    /** Done, with nothing to tell. */
    edit_tournament: {
      id: number;
      type: "ok";
    };
    /** Done, with nothing to tell. */
    end: {
      id: number;
      type: "ok";
    };
    /** Done, with nothing to tell. */
    enter: {
      id: number;
      type: "ok";
    };
    /** Done, with nothing to tell. */
    enter_bot: {
      id: number;
      type: "ok";
    };
    /** The player whom this token stands for from now on. */
    erase: {
      id: number;
      type: "ok";
      player: string;
      name: string;
    };
    /** Done, with nothing to tell. */
    even_out: {
      id: number;
      type: "ok";
    };
    /** Done, with nothing to tell. */
    hand_over: {
      id: number;
      type: "ok";
    };
    /** Done, with nothing to tell. */
    handicap: {
      id: number;
      type: "ok";
    };
    /** Who the connection is. `token` is the whole identity, and `player` the public id. */
    hello: {
      id: number;
      type: "ok";
      player: string;
      token: string;
      /** As the server cleaned it. */
      name: string;
      /** Milliseconds since the epoch, by the server's clock. */
      now: number;
      /** The address for invite links, if a better one is known. */
      url: string | null;
      /** On a shared server: it came through the tunnel, or is at the server's computer. */
      place: "operator" | "tunnel" | null;
    };
    /** Moves that end with a draw or with more cards home. Empty if the solver sees none. */
    hint: {
      id: number;
      type: "ok";
      moves: string[];
      /** The solver finds no win from here, and `rewind` is open. */
      lost?: boolean;
    };
    /** A page of a player's matches, newest first. */
    history: {
      id: number;
      type: "ok";
      total: number;
      matches: PastMatch[];
    };
    /** A match and the player's own seat, which has no `board` before the start. */
    join: {
      id: number;
      type: "ok";
      match: string;
      phase: "lobby" | "countdown" | "racing" | "finished";
      /** Milliseconds since the epoch, by the server's clock. */
      now: number;
      /** How many players there are. */
      total: number;
      /** A player's id, or empty in a race without a host. */
      host: string;
      locked: boolean;
      settings: Settings;
      /** Whether the deal can be won; null if that is not known. */
      proven: boolean | null;
      /** In order of place: all up to 128, else a part. */
      players: Player[];
      /** The SHA-256 of the seed. */
      commitment: string;
      /** Whether someone could know the deal. */
      seed_chosen: boolean;
      origin: Origin;
      starts_at: number | null;
      ends_at: number | null;
      /** The last 50 lines. */
      chat: ChatLine[];
      /** The later current match, if the viewer may have it. */
      rematch: string | null;
      spectators: number;
      standings?: Player[];
      seed?: string | null;
      /** The number of moves in the solver's win, if it found one. */
      par?: number | null;
      reason?: "done" | "time_limit" | "grace" | "host" | "expired" | "idle";
      outcome?: Outcome;
      /** Null for a guest, and in a race played alone. */
      party: string | null;
      /** In a heat, except for a guest. */
      tournament: string | null;
      /** The party's owner. Any `host` but the owner stands in for them. */
      owner: string;
      cohosts: string[];
      /** Up to 16 who are there and not ready. */
      waiting_for: string[];
      /** When the lobby stops waiting, once two are ready. */
      auto_start_at: number | null;
      /** From when a player who is done may `end` the race, unless a racer acts first. */
      idle_at: number | null;
      /** From when nobody can beat the best finisher. A penalty puts it in the future. */
      won_at: number | null;
      /** Null where wasted moves cost no time. */
      allowance: Allowance | null;
      /** After such a race and in its rematch's lobby: offer `even_out`. */
      lopsided: boolean;
      awaited: Awaited[];
      /** The requests that this viewer may send now, with effect. */
      may: string[];
      /** By player id, the requests that this viewer may aim at them. */
      may_for: Record<string, string[]>;
      /** Who runs the match while the party's hosts are away. */
      stand_in: string | null;
      /** How the match in `rematch` stands. */
      next_race: Upcoming | null;
      /** For a member: the party that posted this deal. */
      posted_in: string | null;
      /** After the finish, when spectators are shown it. Null once they are. */
      delayed_until: number | null;
      /** The teams that have players, best first, if there are teams. */
      teams?: TeamRow[];
      you: Player;
      /** The number of the seat's last accepted action. */
      n: number;
      board: Board | null;
      /** The moves of each gesture not undone, oldest first. */
      gestures: string[][];
      can_undo: boolean;
      /** The stock's next three cards, for a racer under free undo. */
      ahead?: string[];
    };
    /** The match to go to. */
    keep: {
      id: number;
      type: "ok";
      match: string;
    };
    /** Done, with nothing to tell. */
    kick: {
      id: number;
      type: "ok";
    };
    /** A page of the settled ratings, and the asker's own row if it is among them. */
    leaderboard: {
      id: number;
      type: "ok";
      total: number;
      rows: LeaderboardRow[];
      you: LeaderboardRow | null;
    };
    /** Done, with nothing to tell. */
    leave: {
      id: number;
      type: "ok";
    };
    /** The player whom this token stands for from now on. */
    link: {
      id: number;
      type: "ok";
      player: string;
      name: string;
    };
    /** A code that links one device, until `expires_at`. */
    link_code: {
      id: number;
      type: "ok";
      code: string;
      /** Milliseconds since the epoch, by the server's clock. */
      expires_at: number;
    };
    /** Done, with nothing to tell. */
    lock: {
      id: number;
      type: "ok";
    };
    /** A match seen from outside, and whether the viewer has a seat in it. */
    look: {
      id: number;
      type: "ok";
      match: string;
      phase: "lobby" | "countdown" | "racing" | "finished";
      /** Milliseconds since the epoch, by the server's clock. */
      now: number;
      /** How many players there are. */
      total: number;
      /** A player's id, or empty in a race without a host. */
      host: string;
      locked: boolean;
      settings: Settings;
      /** Whether the deal can be won; null if that is not known. */
      proven: boolean | null;
      /** In order of place: all up to 128, else a part. */
      players: Player[];
      /** The SHA-256 of the seed. */
      commitment: string;
      /** Whether someone could know the deal. */
      seed_chosen: boolean;
      origin: Origin;
      starts_at: number | null;
      ends_at: number | null;
      /** The last 50 lines. */
      chat: ChatLine[];
      /** The later current match, if the viewer may have it. */
      rematch: string | null;
      spectators: number;
      standings?: Player[];
      seed?: string | null;
      /** The number of moves in the solver's win, if it found one. */
      par?: number | null;
      reason?: "done" | "time_limit" | "grace" | "host" | "expired" | "idle";
      outcome?: Outcome;
      /** Null for a guest, and in a race played alone. */
      party: string | null;
      /** In a heat, except for a guest. */
      tournament: string | null;
      /** The party's owner. Any `host` but the owner stands in for them. */
      owner: string;
      cohosts: string[];
      /** Up to 16 who are there and not ready. */
      waiting_for: string[];
      /** When the lobby stops waiting, once two are ready. */
      auto_start_at: number | null;
      /** From when a player who is done may `end` the race, unless a racer acts first. */
      idle_at: number | null;
      /** From when nobody can beat the best finisher. A penalty puts it in the future. */
      won_at: number | null;
      /** Null where wasted moves cost no time. */
      allowance: Allowance | null;
      /** After such a race and in its rematch's lobby: offer `even_out`. */
      lopsided: boolean;
      awaited: Awaited[];
      /** The requests that this viewer may send now, with effect. */
      may: string[];
      /** By player id, the requests that this viewer may aim at them. */
      may_for: Record<string, string[]>;
      /** Who runs the match while the party's hosts are away. */
      stand_in: string | null;
      /** How the match in `rematch` stands. */
      next_race: Upcoming | null;
      /** For a member: the party that posted this deal. */
      posted_in: string | null;
      /** After the finish, when spectators are shown it. Null once they are. */
      delayed_until: number | null;
      /** The teams that have players, best first, if there are teams. */
      teams?: TeamRow[];
      seated: boolean;
    };
    /** Action `n` is stored. `drawn` is the card that a draw turned. */
    move: {
      id: number;
      type: "ok";
      n: number;
      drawn: string | null;
      /** The stock's next three cards, for a racer under free undo. */
      ahead?: string[];
    };
    /** Done, with nothing to tell. */
    mute: {
      id: number;
      type: "ok";
    };
    /** Done, with nothing to tell. */
    new_season: {
      id: number;
      type: "ok";
    };
    /** The match to go to. */
    next_round: {
      id: number;
      type: "ok";
      match: string;
    };
    /** The code for an overlay's address. It reads the party, and does not invite to it. */
    overlay: {
      id: number;
      type: "ok";
      code: string;
    };
    /** Up to ten parties, the last visited first. */
    parties: {
      id: number;
      type: "ok";
      parties: RecentParty[];
    };
    /** A party as its members see it. Each list of people, and the table, has 200 rows at most. */
    party: {
      id: number;
      type: "ok";
      party: string;
      title: string | null;
      owner: string;
      cohosts: string[];
      locked: boolean;
      /** The hosts, then the connected, then the latest seen. */
      members: Member[];
      /** Non-members who are connected or muted. */
      guests: Member[];
      /** Those whom a host has kicked. */
      removed: Member[];
      /** The current match: a lobby, a race or the last results. */
      match: string | null;
      /** Whether the current match has finished. */
      over: boolean;
      /** The last 100 that were raced, oldest first. */
      matches: string[];
      /** How many of the last `matches` the table adds up. */
      counted: number;
      table: SeriesRow[];
      /** The length of its series, if it plays those. */
      rounds: number | null;
      /** The code of the current series. */
      series: string | null;
      /** The codes of the last 20 before it, oldest first. */
      past_series: string[];
      /** Of the table. Only a series that is over has winners. */
      outcome: Outcome;
      /** Absent unless a counted race had teams. */
      teams?: TeamTotal[];
      /** The open ones and the last ten, oldest first. */
      deals: PostedDeal[];
      /** Best first. */
      season: SeasonRow[];
      current_season: CurrentSeason;
      /** The last 200, oldest first. */
      past_seasons: PastSeason[];
      /** The requests that this viewer may send now, with effect. */
      may: string[];
      /** By player id, the requests that this viewer may aim at them. */
      may_for: Record<string, string[]>;
    };
    /** Today's daily results, placed among a party's members. No row has a `match`. */
    party_daily: {
      id: number;
      type: "ok";
      day: string;
      rows: DailyRow[];
      /** The rule by which the rows are ranked. */
      order: Sentence;
      /** Whether the asker's counting attempt is used. */
      played: boolean;
    };
    /** What happened during the asker's last time away from the party, the latest first. */
    party_news: {
      id: number;
      type: "ok";
      items: NewsItem[];
    };
    /** Done, with nothing to tell. */
    pause_tournament: {
      id: number;
      type: "ok";
    };
    /** The server's time, and whether this node is `cut_off` from its store. */
    ping: {
      id: number;
      type: "ok";
      /** Milliseconds since the epoch, by the server's clock. */
      now: number;
      cut_off: boolean;
    };
    /** The match to go to. */
    play_deal: {
      id: number;
      type: "ok";
      match: string;
    };
    /** The id of the new deal. */
    post_deal: {
      id: number;
      type: "ok";
      deal: string;
    };
    /** A player's career. In another's profile, `rivals` holds only the asker. */
    profile: {
      id: number;
      type: "ok";
      player: string;
      name: string;
      races: number;
      wins: number;
      rating: number | null;
      provisional: boolean;
      place: number | null;
      streak: number;
      best: BestTime[];
      /** Time and rating after each recent race. */
      chart: [number, number][];
      rivals: Rival[];
      /** Those among the last 100 matches, oldest first. */
      trend: Finish[];
    };
    /** A match to join. If it still waits after `offer_bot_after` seconds, offer a bot instead. */
    quick: {
      id: number;
      type: "ok";
      match: string;
      offer_bot_after: number;
      bot_level: number;
    };
    /** The public races that have not finished. */
    races: {
      id: number;
      type: "ok";
      races: PublicRace[];
    };
    /** Done, with nothing to tell. */
    react: {
      id: number;
      type: "ok";
    };
    /** Done, with nothing to tell. */
    readmit: {
      id: number;
      type: "ok";
    };
    /** Done, with nothing to tell. */
    ready: {
      id: number;
      type: "ok";
    };
    /** Done, with nothing to tell. */
    recognise: {
      id: number;
      type: "ok";
    };
    /** A visitor through the tunnel gets their `own`, and the operator those `waiting`. */
    recognitions: {
      id: number;
      type: "ok";
      own: OwnRecognition | null;
      /** The oldest first. */
      waiting: WaitingRecognition[];
    };
    /** The next lines of a record, and the `cursor` to ask for more with: null after the last. */
    record: {
      id: number;
      type: "ok";
      text: string;
      cursor: string | null;
    };
    /** A key for `link`. The server can't show it again. */
    recovery_key: {
      id: number;
      type: "ok";
      key: string;
    };
    /** The match to go to. */
    rematch: {
      id: number;
      type: "ok";
      match: string;
    };
    /** Done, with nothing to tell. */
    remove_entrant: {
      id: number;
      type: "ok";
    };
    /** The new name, as the server cleaned it. */
    rename: {
      id: number;
      type: "ok";
      name: string;
    };
    /** Done, with nothing to tell. */
    report: {
      id: number;
      type: "ok";
    };
    /** Done, with nothing to tell. */
    rerace: {
      id: number;
      type: "ok";
    };
    /** Done, with nothing to tell. */
    resign: {
      id: number;
      type: "ok";
    };
    /** A code in capitals, and what it is the code of. */
    resolve: {
      id: number;
      type: "ok";
      code: string;
      kind: "match" | "party" | "series" | "tournament";
    };
    /** What a race did to the ratings. Ghosts and the server's bots are not listed. */
    result: {
      id: number;
      type: "ok";
      rated: boolean;
      players: RatingChange[];
      /** Why a ranked race did not rate the asker. */
      note?: Sentence | null;
    };
    /** Standings, best first. `columns` names the fields of each row, in order. */
    results: {
      id: number;
      type: "ok";
      code: string;
      kind: "match" | "party" | "series" | "tournament";
      columns: string[];
      /** Empty while there is no result yet. */
      standings: (Record<string, boolean | number | string | null>)[];
      /** Its finished matches, oldest first. */
      matches: string[];
      /** The table as a file, to be saved as UTF-8. */
      csv?: string;
      outcome?: Outcome;
    };
    /** The review of a finished race. */
    review: {
      id: number;
      type: "ok";
      review: RaceReview;
    };
    /** The way back is stored. This is the seat as it now stands. */
    rewind: {
      id: number;
      type: "ok";
      n: number;
      board: Board;
      /** The moves of each gesture not undone, oldest first. */
      gestures: string[][];
      /** The stock's next three cards, for a racer under free undo. */
      ahead?: string[];
    };
    /** How a series stands. `match` and `phase` are the latest round's. */
    series: {
      id: number;
      type: "ok";
      series: string;
      rounds: number;
      played: number;
      match: string | null;
      phase: "lobby" | "countdown" | "racing" | "finished";
      finished: boolean;
      matches: string[];
      table: SeriesRow[];
      /** Player ids, once the series has finished. */
      winners: string[];
      outcome: Outcome;
      /** Absent unless a counted race had teams. */
      teams?: TeamTotal[];
    };
    /** Done, with nothing to tell. */
    settings: {
      id: number;
      type: "ok";
    };
    /** `players` has the asker and the two best-placed others, or after the finish the standings. */
    splits: {
      id: number;
      type: "ok";
      /** 26, 52 and 78 cards home, as far as the goal. */
      marks: number[];
      players: PlayerSplits[];
      /** The asker's least time to each mark, in races to this goal. */
      best: number[];
    };
    /** Done, with nothing to tell. */
    start: {
      id: number;
      type: "ok";
    };
    /** Done, with nothing to tell. */
    start_tournament: {
      id: number;
      type: "ok";
    };
    /** Done, with nothing to tell. */
    team: {
      id: number;
      type: "ok";
    };
    /** Done, with nothing to tell. */
    title: {
      id: number;
      type: "ok";
    };
    /** A tournament as anyone with its code sees it. */
    tournament: {
      id: number;
      type: "ok";
      tournament: string;
      title: string;
      owner: string;
      owner_name: string;
      phase: "signup" | "running" | "finished";
      /** Milliseconds since the epoch, by the server's clock. */
      now: number;
      /** Differs after each change. */
      version: number;
      /** Null while it waits for the owner to start it. */
      starts_at: number | null;
      /** When its time or settings last changed. */
      edited_at: number | null;
      heat_size: number;
      advance: number;
      pause: number;
      settings: Settings;
      announce: boolean;
      /** Whether the owner holds the next round back. */
      paused: boolean;
      /** Whether that pause has begun: no heat is open. */
      on_hold: boolean;
      /** Finished without places: called off, or too few came. */
      cancelled: boolean;
      /** In order of entry, and later of seed. */
      entrants: TournamentEntrant[];
      rounds: Heat[][];
      /** How many rounds there will be if nobody forfeits. */
      rounds_planned: number;
      /** One for each of those rounds. */
      round_names: Sentence[];
      /** The matches of heats that were raced again. */
      set_aside: string[];
      format: Sentence;
      /** What is going on now. */
      stage: Sentence;
      /** Once it has finished. The winner is the champion. */
      outcome: Outcome | null;
      /** Empty until it has finished. */
      standings: TournamentPlace[];
      /** The viewer's current heat, until it has ended. */
      match: string | null;
      /** When that heat stops waiting for its players. */
      starts_by: number | null;
      /** For a viewer who has none to race: the unfinished heat with most people. */
      watch: string | null;
      /** How the viewer stands, if they have entered. */
      standing: Sentence | null;
      /** The requests that the viewer may send now, with effect. */
      may: string[];
      /** The same, for each entrant to aim them at. */
      may_for: Record<string, string[]>;
    };
    /** Up to twenty: those running, then those to come, then those that have finished. */
    tournaments: {
      id: number;
      type: "ok";
      tournaments: OwnTournament[];
    };
    /** Action `n` is stored, and took the seat back to `board`. */
    undo: {
      id: number;
      type: "ok";
      n: number;
      board: Board;
      /** The stock's next three cards, for a racer under free undo. */
      ahead?: string[];
    };
    /** The player whom this token stands for from now on. */
    unlink: {
      id: number;
      type: "ok";
      player: string;
      name: string;
    };
    /** Done, with nothing to tell. */
    unwatch: {
      id: number;
      type: "ok";
    };
    /** A match and the followed boards. A player who is not in `boards` starts from `opening`. */
    watch: {
      id: number;
      type: "ok";
      match: string;
      phase: "lobby" | "countdown" | "racing" | "finished";
      /** Milliseconds since the epoch, by the server's clock. */
      now: number;
      /** How many players there are. */
      total: number;
      /** A player's id, or empty in a race without a host. */
      host: string;
      locked: boolean;
      settings: Settings;
      /** Whether the deal can be won; null if that is not known. */
      proven: boolean | null;
      /** In order of place: all up to 128, else a part. */
      players: Player[];
      /** The SHA-256 of the seed. */
      commitment: string;
      /** Whether someone could know the deal. */
      seed_chosen: boolean;
      origin: Origin;
      starts_at: number | null;
      ends_at: number | null;
      /** The last 50 lines. */
      chat: ChatLine[];
      /** The later current match, if the viewer may have it. */
      rematch: string | null;
      spectators: number;
      standings?: Player[];
      seed?: string | null;
      /** The number of moves in the solver's win, if it found one. */
      par?: number | null;
      reason?: "done" | "time_limit" | "grace" | "host" | "expired" | "idle";
      outcome?: Outcome;
      /** Null for a guest, and in a race played alone. */
      party: string | null;
      /** In a heat, except for a guest. */
      tournament: string | null;
      /** The party's owner. Any `host` but the owner stands in for them. */
      owner: string;
      cohosts: string[];
      /** Up to 16 who are there and not ready. */
      waiting_for: string[];
      /** When the lobby stops waiting, once two are ready. */
      auto_start_at: number | null;
      /** From when a player who is done may `end` the race, unless a racer acts first. */
      idle_at: number | null;
      /** From when nobody can beat the best finisher. A penalty puts it in the future. */
      won_at: number | null;
      /** Null where wasted moves cost no time. */
      allowance: Allowance | null;
      /** After such a race and in its rematch's lobby: offer `even_out`. */
      lopsided: boolean;
      awaited: Awaited[];
      /** The requests that this viewer may send now, with effect. */
      may: string[];
      /** By player id, the requests that this viewer may aim at them. */
      may_for: Record<string, string[]>;
      /** Who runs the match while the party's hosts are away. */
      stand_in: string | null;
      /** How the match in `rematch` stands. */
      next_race: Upcoming | null;
      /** For a member: the party that posted this deal. */
      posted_in: string | null;
      /** After the finish, when spectators are shown it. Null once they are. */
      delayed_until: number | null;
      /** The teams that have players, best first, if there are teams. */
      teams?: TeamRow[];
      opening: Board | null;
      /** By player id. */
      boards: Record<string, Board>;
      followed: Player[];
      /** By player id. */
      history: Record<string, [number, number][]>;
    };
    /** Done, with nothing to tell. */
    withdraw: {
      id: number;
      type: "ok";
    };
    /** Done, with nothing to tell. */
    withdraw_recognition: {
      id: number;
      type: "ok";
    };
  }

  interface Pushes {
    /** The address for invite links has changed, because a tunnel opened or closed. */
    address: {
      type: "address";
      /** Takes the place of the `url` that `hello` gave. */
      url: string | null;
    };
    /** The number of spectators changed. */
    audience: {
      type: "audience";
      match: string;
      spectators: number;
    };
    /** Somebody said something. */
    chat: {
      type: "chat";
      match: string;
      player: string;
      name: string;
      text: string;
      /** Milliseconds since the epoch, by the server's clock. */
      at: number;
    };
    /** The race is about to start. */
    countdown: {
      type: "countdown";
      match: string;
      /** Milliseconds since the epoch, by the server's clock. */
      starts_at: number;
    };
    /** What `devices` gives may have changed, on any connection: ask again. */
    devices_changed: {
      type: "devices_changed";
    };
    /** The race is over. */
    finished: {
      type: "finished";
      match: string;
      /** Every player, in order of place. */
      standings: Player[];
      /** Null while a daily deal is closed. */
      seed: string | null;
      /** The number of moves in the solver's win, if it found one. */
      par: number | null;
      reason: "done" | "time_limit" | "grace" | "host" | "expired" | "idle";
      /** False if it ended in the lobby or the countdown. */
      started: boolean;
      outcome: Outcome;
      /** After such a race and in its rematch's lobby: offer `even_out`. */
      lopsided: boolean;
      /** The teams that have players, best first, if there are teams. */
      teams?: TeamRow[];
    };
    /** This connection has a new name, or is another player and has left its matches. */
    identity: {
      type: "identity";
      player: string;
      name: string;
    };
    /** The players or the settings changed. Past 128 players it has the leaders and neighbours. */
    lobby: {
      type: "lobby";
      match: string;
      players: Player[];
      total: number;
      host: string;
      locked: boolean;
      settings: Settings;
      /** Whether the deal can be won; null if that is not known. */
      proven: boolean | null;
      /** The party's owner. Any `host` but the owner stands in for them. */
      owner: string;
      cohosts: string[];
      /** Up to 16 who are there and not ready. */
      waiting_for: string[];
      /** When the lobby stops waiting, once two are ready. */
      auto_start_at: number | null;
      allowance: Allowance | null;
      /** After such a race and in its rematch's lobby: offer `even_out`. */
      lopsided: boolean;
      awaited: Awaited[];
      /** The teams that have players, best first, if there are teams. */
      teams?: TeamRow[];
    };
    /** What the receiver may do has changed. */
    may: {
      type: "may";
      match: string;
      /** The requests that this viewer may send now, with effect. */
      may: string[];
      /** By player id, the requests that this viewer may aim at them. */
      may_for: Record<string, string[]>;
      /** Who runs the match while the party's hosts are away. */
      stand_in: string | null;
    };
    /** For spectators: what the followed players did, in order. */
    moved: {
      type: "moved";
      match: string;
      actions: Action[];
    };
    /** The match after this one has changed. It is null once the receiver may not have it. */
    next_race: {
      type: "next_race";
      match: string;
      next_race: Upcoming | null;
    };
    /** Something was done to the receiver that they should be told of. */
    notice: {
      type: "notice";
      match: string;
      notice: Sentence;
    };
    /** The solver ended after the race did. */
    par: {
      type: "par";
      match: string;
      /** The number of moves in the solver's win, if it found one. */
      par: number | null;
      /** Whether the deal can be won; null if that is not known. */
      proven: boolean | null;
    };
    /** For those who follow a party: its new `state`, which is null once they are removed. */
    party_changed: {
      type: "party_changed";
      party: string;
      state: PartyState | null;
    };
    /** What has changed in the race. Past 16 players a racer is shown the leaders and neighbours. */
    progress: {
      type: "progress";
      match: string;
      /** The rows that have changed, in order of place. */
      players: Player[];
      /** Whether these are all the rows shown: drop any others. */
      whole: boolean;
      total: number;
      ends_at: number | null;
      /** From when a player who is done may `end` the race, unless a racer acts first. */
      idle_at?: number;
      /** The teams that have players, best first, if there are teams. */
      teams?: TeamRow[];
      /** From when nobody can beat the best finisher. A penalty puts it in the future. */
      won_at?: number;
    };
    /** Somebody reacted. A racer in play gets a spectator's reaction as `cheer`. */
    reaction: {
      type: "reaction";
      match: string;
      player: string;
      name: string;
      reaction: "cheer" | "heart" | "laugh" | "oops" | "wow";
      /** Milliseconds since the epoch, by the server's clock. */
      at: number;
    };
    /** What `recognitions` would now give. */
    recognitions_changed: {
      type: "recognitions_changed";
      own: OwnRecognition | null;
      waiting: WaitingRecognition[];
    };
    /** There is a `next` match: join or watch it to come along. */
    rematch: {
      type: "rematch";
      match: string;
      next: string;
    };
    /** The host removed this player. */
    removed: {
      type: "removed";
      match: string;
    };
    /** A newer connection has the seat. Join again to take it back. */
    replaced: {
      type: "replaced";
      match: string;
    };
    /** What was sent may be out of date: join or watch again. */
    resync: {
      type: "resync";
      match: string;
    };
    /** The race has started, from this board. */
    started: {
      type: "started";
      match: string;
      board: Board;
      /** Milliseconds since the epoch, by the server's clock. */
      starts_at: number;
      ends_at: number | null;
      /** The stock's next three cards, for a racer under free undo. */
      ahead?: string[];
    };
    /** For those who follow a tournament: where to be now. `tournament` gives the bracket. */
    tournament_changed: {
      type: "tournament_changed";
      tournament: string;
      version: number;
      phase: "signup" | "running" | "finished";
      /** The latest round, from 1; 0 before the first. */
      round: number;
      /** The viewer's current heat, until it has ended. */
      match: string | null;
      /** When that heat stops waiting for its players. */
      starts_by: number | null;
      /** For a viewer who has none to race: the unfinished heat with most people. */
      watch: string | null;
      title: string;
      /** Null while it waits for the owner to start it. */
      starts_at: number | null;
      /** How the viewer stands, if they have entered. */
      standing: Sentence | null;
      /** The requests that the viewer may send now, with effect. */
      may: string[];
    };
  }

  /** A refusal. That of a `move` or an `undo` adds the seat as it stands, to go back to. */
  interface Error {
    type: "error";
    /** The request's, or null if it could not be read. */
    id: number | null;
    code: "bad_request" | "not_found" | "forbidden" | "wrong_phase" | "illegal_move" | "out_of_order" | "limit" | "rate_limited" | "unavailable" | "damaged";
    /** Written for the player. */
    message: string;
    /** Names the exact cause, and so the `message`. */
    key: string;
    /** What fills the gaps in the sentence. */
    values: Record<string, string | number | number | string[]>;
    /** Milliseconds to wait, if rate limited. */
    retry_after?: number;
    n?: number;
    board?: Board | null;
    /** The moves of each gesture not undone, oldest first. */
    gestures?: string[][];
    can_undo?: boolean;
    /** The stock's next three cards, for a racer under free undo. */
    ahead?: string[];
  }

  /** A member of a party who is not there now. */
  interface AbsentMember {
    player: string;
    name: string;
  }

  /** A player's action number `n`: a gesture has `moves` and `drawn`, and an undo has `board`. */
  interface Action {
    player: string;
    n: number;
    /** Milliseconds since the epoch, by the server's clock. */
    at: number;
    moves?: string[];
    drawn?: string | null;
    board?: Board;
  }

  /** A player has `moves` free moves, and `per_card` more for each card of their goal. */
  interface Allowance {
    moves: number;
    per_card: number;
    /** Milliseconds added for each further move. */
    penalty: number;
  }

  /** A day that has been played, and its best attempt. */
  interface ArchivedDay {
    day: string;
    open: boolean;
    total: number;
    best: DailyRow | null;
  }

  /** Someone whom a lobby expects, and who has not come in yet. */
  interface Awaited {
    player: string;
    team: number | null;
  }

  /** A player's fastest race to a goal, in milliseconds, with any penalty. */
  interface BestTime {
    goal: number;
    time: number;
    moves: number;
  }

  /** A position. Piles list their cards from the bottom, and `stock` is a count. */
  interface Board {
    /** The rank that each foundation starts with. */
    base: string;
    tableau: string[][];
    cells: (string | null)[];
    foundations: string[][];
    waste: string[];
    stock: number;
  }

  /** A game of the match itself, or someone's first attempt at its challenge. */
  interface ChallengeRow {
    place: number;
    player: string;
    name: string;
    kind: "person" | "bot" | "ghost";
    status: "racing" | "finished" | "resigned" | "timed_out";
    home: number;
    moves: number;
    time: number | null;
    /** Milliseconds to `home` cards. With `penalty`, it orders rows. */
    reached: number;
    /** Played in the match itself, and so one of its ghosts. */
    original: boolean;
    /** Milliseconds added to the time for wasted moves. */
    penalty?: number;
  }

  /** A winner of a season. */
  interface Champion {
    player: string;
    name: string;
  }

  /** Something that a player or a spectator said. */
  interface ChatLine {
    player: string;
    name: string;
    text: string;
    /** Milliseconds since the epoch, by the server's clock. */
    at: number;
  }

  /** What the operator is told of the member whom somebody claims to be. */
  interface ClaimedMember {
    player: string;
    name: string;
    /** When they were last in the party. */
    seen_at: number;
    /** Whether they are its owner or a co-host. */
    is_host: boolean;
    /** Whether they have a seat in a race that is under way. */
    is_racing: boolean;
  }

  /** What a player could have done better, judged by the cards that they could see. */
  interface Coaching {
    mistake: Mistake | null;
    /** Up to three, dearest first. */
    costly: CostlyPlace[];
    /** On the whole game, such as that nothing was found. */
    says: Sentence[];
  }

  /** The `moves`, and the `time` in milliseconds, that went from action `n` to action `until`. */
  interface CostlyPlace {
    kind: "detour" | "long_way" | "pause";
    n: number;
    /** Milliseconds since the start of the race. */
    at: number;
    until: number;
    moves: number;
    time: number;
    /** A shorter line for a long way, or the hint for a pause. */
    better: string[];
    /** It in words, to be shown one after the other. */
    says: Sentence[];
  }

  /** What the season's rows add up. `notes` say which results count. */
  interface CurrentSeason {
    number: number;
    /** Milliseconds since the epoch, by the server's clock. */
    began_at: number;
    evenings: number;
    deals: number;
    notes: Sentence[];
  }

  /** A player's counting attempt at a daily deal. `match` is null until the day is open. */
  interface DailyRow {
    place: number;
    player: string;
    name: string;
    status: "racing" | "finished" | "resigned" | "timed_out";
    home: number;
    moves: number;
    time: number | null;
    /** Milliseconds to `home` cards. With `penalty`, it orders rows. */
    reached: number;
    streak: number;
    match: string | null;
    /** Milliseconds added to the time for wasted moves. */
    penalty?: number;
  }

  /** An attempt that has ended. `points` is null until the deal has closed. */
  interface DealRow {
    place: number;
    player: string;
    name: string;
    kind: "person" | "bot" | "ghost";
    match: string;
    points: number | null;
    status: "racing" | "finished" | "resigned" | "timed_out";
    home: number;
    goal: number;
    moves: number;
    time: number | null;
    /** Milliseconds to `home` cards. With `penalty`, it orders rows. */
    reached: number;
    /** Milliseconds added to the time for wasted moves. */
    penalty: number;
  }

  /** A browser or terminal that can play as the player. */
  interface Device {
    device: string;
    /** What it called itself when it was linked. May be empty. */
    label: string;
    /** Null for the device on which the player began. */
    linked_at: number | null;
    /** Whether it is the one that asks. */
    current: boolean;
    /** It is another player now, and can come back. */
    away: boolean;
  }

  /** A race in which a player reached the goal, on a deal that they had not seen. */
  interface Finish {
    /** Milliseconds since the epoch, by the server's clock. */
    at: number;
    goal: number;
    /** With any penalty. */
    time: number;
    moves: number;
    /** Null where it is not known. */
    par: number | null;
  }

  /** One race of a round, or a `bye`, which has one player and no match. */
  interface Heat {
    match: string | null;
    /** The best seed first. */
    players: string[];
    /** How many go through. In the final, 1: the winner. */
    advance: number;
    advanced: string[];
    /** Once `over`, best first. The other players forfeited. */
    order: string[];
    over: boolean;
    bye: boolean;
    starts_by: number | null;
    /** Once its round has been started. */
    starts_at: number | null;
    ended_at: number | null;
    name: Sentence;
    status: "bye" | "waiting" | "racing" | "raced" | "walkover" | "empty" | "called_off";
    final: boolean;
    /** Whether its deal stays closed until the round has ended. */
    sealed: boolean;
    /** Who will go through. */
    stake: Sentence;
    /** Once it has ended. `winners` go through. */
    outcome: Outcome | null;
    /** What it means for each player, by id. */
    results: Record<string, Sentence>;
    /** The same for the viewer, once it has ended. */
    verdict: Sentence | null;
    /** Of `join`, `watch`, `record` and `rerace`, for its match. */
    may: string[];
  }

  /** A game played elsewhere. A step is milliseconds since the start, and what was done. */
  interface KeptRun {
    name: string;
    steps: [number, string][];
    /** Its own, if it had a handicap. */
    goal?: number | null;
  }

  /** The moment at which a player took the lead. */
  interface LeadChange {
    /** Milliseconds since the start of the race. */
    at: number;
    player: string;
  }

  /** A player whose rating has settled, so `provisional` is false. */
  interface LeaderboardRow {
    place: number;
    player: string;
    name: string;
    rating: number;
    provisional: boolean;
    /** Rated races. A profile's `races` has the unrated ones too. */
    races: number;
  }

  /** Someone in a party. `connected` means in any of its matches, or following the party. */
  interface Member {
    player: string;
    name: string;
    connected: boolean;
    muted: boolean;
  }

  /** The gesture that lost the game, `played` after action `n`, and a `better` move. Of `orders` shuffles of the undrawn cards, the solver won `wins_played` after the gesture and `wins_better` after the better move. `lost` is proven, and `worse` is only what those say. */
  interface Mistake {
    n: number;
    /** Milliseconds since the start of the race. */
    at: number;
    board: Board;
    played: string[];
    better: string;
    verdict: "lost" | "worse";
    orders: number;
    wins_played: number;
    wins_better: number;
    /** It in words, to be shown one after the other. */
    says: Sentence[];
  }

  /** Something that a member has missed. `match` is the race that it tells of. */
  interface NewsItem {
    /** Milliseconds since the epoch, by the server's clock. */
    at: number;
    sentence: Sentence;
    match: string | null;
  }

  /** Why a match exists. `ref` names the raced match, the day, the series or the posted deal. */
  interface Origin {
    kind: "race" | "ghost" | "practice" | "daily" | "series" | "quick" | "posted";
    ref: string | null;
  }

  /** Who won a match, a series or a tournament, and why. Every viewer is told the same. */
  interface Outcome {
    /** Player ids. Empty if nobody won. */
    winners: string[];
    winning_teams: number[];
    headline: Sentence;
    /** How it ended, and what explains the places. */
    reasons: Sentence[];
  }

  /** This device's latest request to be recognised, until it is confirmed or withdrawn. */
  interface OwnRecognition {
    party: string;
    /** Who it says that it is. */
    name: string;
    /** Four digits, which only the asker and the operator are shown. */
    number: string;
    state: "waiting" | "declined" | "expired";
  }

  /** A tournament that the player owns or has entered. */
  interface OwnTournament {
    tournament: string;
    title: string;
    phase: "signup" | "running" | "finished";
    starts_at: number | null;
    entrants: number;
    /** The viewer's current heat, until it has ended. */
    match: string | null;
    /** When that heat stops waiting for its players. */
    starts_by: number | null;
  }

  /** A party as its members see it. Each list of people, and the table, has 200 rows at most. */
  interface PartyState {
    type: "ok";
    id?: number;
    party: string;
    title: string | null;
    owner: string;
    cohosts: string[];
    locked: boolean;
    /** The hosts, then the connected, then the latest seen. */
    members: Member[];
    /** Non-members who are connected or muted. */
    guests: Member[];
    /** Those whom a host has kicked. */
    removed: Member[];
    /** The current match: a lobby, a race or the last results. */
    match: string | null;
    /** Whether the current match has finished. */
    over: boolean;
    /** The last 100 that were raced, oldest first. */
    matches: string[];
    /** How many of the last `matches` the table adds up. */
    counted: number;
    table: SeriesRow[];
    /** The length of its series, if it plays those. */
    rounds: number | null;
    /** The code of the current series. */
    series: string | null;
    /** The codes of the last 20 before it, oldest first. */
    past_series: string[];
    /** Of the table. Only a series that is over has winners. */
    outcome: Outcome;
    /** Absent unless a counted race had teams. */
    teams?: TeamTotal[];
    /** The open ones and the last ten, oldest first. */
    deals: PostedDeal[];
    /** Best first. */
    season: SeasonRow[];
    current_season: CurrentSeason;
    /** The last 200, oldest first. */
    past_seasons: PastSeason[];
    /** The requests that this viewer may send now, with effect. */
    may: string[];
    /** By player id, the requests that this viewer may aim at them. */
    may_for: Record<string, string[]>;
  }

  /** A match in a history. `match` and `against` are given if it was public or the asker's. */
  interface PastMatch {
    match: string | null;
    /** Milliseconds since the epoch, by the server's clock. */
    at: number;
    kind: "race" | "ghost" | "practice" | "daily" | "series" | "quick" | "posted";
    /** The player's own. */
    goal: number;
    total: number;
    place: number;
    status: "racing" | "finished" | "resigned" | "timed_out";
    home: number;
    moves: number;
    time: number | null;
    too_fast: boolean;
    rating: number | null;
    change: number | null;
    against: string[];
    ended: "finished" | "resigned" | "timed_out" | "stopped" | "removed" | null;
    /** A daily attempt after the one that counted. */
    practice: boolean;
    /** Absent only during an upgrade. */
    result?: Sentence | null;
    /** The player took a hint, or was taken back. */
    helped?: boolean;
    /** Milliseconds added to the time for wasted moves. */
    penalty?: number;
  }

  /** A season that is over. Equal points and wins share it. */
  interface PastSeason {
    number: number;
    /** Milliseconds since the epoch, by the server's clock. */
    began_at: number;
    /** Milliseconds since the epoch, by the server's clock. */
    ended_at: number;
    champions: Champion[];
    points: number;
  }

  /** `length` milliseconds with no action, after action `n`. */
  interface Pause {
    /** Milliseconds since the start of the race. */
    at: number;
    length: number;
    n: number;
  }

  /** A row of the lobby or the standings. */
  interface Player {
    player: string;
    name: string;
    kind: "person" | "bot" | "ghost";
    /** A bot's strength, from 1 to 5. */
    level: number | null;
    ready: boolean;
    connected: boolean;
    status: "racing" | "finished" | "resigned" | "timed_out";
    /** Cards on the foundations. */
    home: number;
    /** Card moves and draws, undone ones included. */
    moves: number;
    place: number;
    /** Milliseconds from the start to the goal, by the clock. */
    time: number | null;
    /** The race's, or the player's own under a handicap. */
    goal: number;
    /** Milliseconds added to the time for wasted moves. */
    penalty: number;
    /** How the player's race ended; absent until then. */
    ended?: "finished" | "resigned" | "timed_out" | "stopped" | "removed" | null;
    /** In the standings, true for a winner. A race may have none. */
    won?: boolean;
    /** From 1. Absent in a race without teams. */
    team?: number | null;
    /** In the standings, true for a player who did not count for their team. */
    uncounted?: boolean;
    /** After the finish: what it means for them. */
    result?: Sentence | null;
    /** A host allows this player hints. */
    hints?: boolean;
    /** The player has taken a hint, or has been taken back. */
    helped?: boolean;
    form?: "surging" | "trouble" | "closing" | null;
    /** When a surge is over. No push says so. */
    form_until?: number | null;
  }

  /** How one player's race went. */
  interface PlayerReview {
    player: string;
    name: string;
    place: number;
    moves: number;
    undos: number;
    /** Moves that were undone or led back to an earlier position. */
    wasted: number;
    /** Milliseconds since the start, and cards home, at each change. */
    pace: [number, number][];
    /** The longest ones. */
    pauses: Pause[];
    rescue: Rescue | null;
    /** Milliseconds to 26, 52 and 78 cards home. */
    splits: number[];
    /** Null where it was not searched for. */
    coaching: Coaching | null;
    /** How well it was played, to 100. Null if it is too short. */
    score: number | null;
    /** The player's own. `splits` are at the same shares of it. */
    goal: number;
  }

  /** When a player first had each mark's count of cards home, as far as they have come. */
  interface PlayerSplits {
    player: string;
    name: string;
    times: number[];
    /** The race's marks, as the same shares of their own goal. */
    marks: number[];
  }

  /** A deal and its ranking. `may` can have `play_deal`, `record` and `cancel_deal`. */
  interface PostedDeal {
    deal: string;
    /** Milliseconds since the epoch, by the server's clock. */
    posted_at: number;
    /** Milliseconds since the epoch, by the server's clock. */
    closes_at: number;
    /** True once it has counted, or has been called off. */
    closed: boolean;
    settings: Settings;
    /** The handicaps, by player id. */
    goals: Record<string, number>;
    commitment: string;
    /** Null unless `may` has `record`. */
    seed: string | null;
    rows: DealRow[];
    waiting_for: YetToPlay[];
    /** The rule by which the rows are ranked. */
    order: Sentence;
    /** Null until it has closed. */
    outcome: Outcome | null;
    /** The requests that this viewer may send now, with effect. */
    may: string[];
  }

  /** A race that anyone may find. */
  interface PublicRace {
    match: string;
    phase: "lobby" | "countdown" | "racing" | "finished";
    host_name: string;
    total: number;
    goal: number;
    locked: boolean;
    /** Milliseconds since the epoch, by the server's clock. */
    created_at: number;
    /** People still racing; 0 if sealed, or without a rival. */
    appeal?: number;
    ranked?: boolean;
    rank_by?: "time" | "moves";
  }

  /** What a race has to teach. Players come in order of place. */
  interface RaceReview {
    /** The number of moves in the solver's win, if it found one. */
    par: number | null;
    lead_changes: LeadChange[];
    players: PlayerReview[];
    /** If set, the review has no cards or moves until then. */
    sealed_until?: number | null;
  }

  /** What a race did to a rating. `rating` and `change` are null if it did not rate the player. */
  interface RatingChange {
    player: string;
    too_fast: boolean;
    rating: number | null;
    change: number | null;
    provisional: boolean;
  }

  /** A party that the player is a member of. */
  interface RecentParty {
    party: string;
    title: string | null;
    /** Of up to five other members. */
    names: string[];
    members: number;
    /** How many other members are there now. */
    connected: number;
    /** When something last happened in it. */
    at: number;
    /** False while it has a lobby or a race. */
    over: boolean;
    /** The next deadline of a deal that awaits the asker. */
    deal_due_at: number | null;
    /** The asker's, once they have points. */
    season_place: number | null;
    /** How many items `party_news` has for the asker. */
    news: number;
  }

  /** The last position from which the solver still wins, after action `n`, and its `line`. `after` says what the next position is. `winnable` means that the final one could be won. */
  interface Rescue {
    n: number;
    /** Milliseconds since the start of the race. */
    at: number;
    board: Board;
    line: string[];
    after: "lost" | "unknown" | "winnable";
    /** It in words, to be shown one after the other. */
    says: Sentence[];
  }

  /** The score against another player. */
  interface Rival {
    player: string;
    name: string;
    wins: number;
    losses: number;
  }

  /** A member's place in the season. */
  interface SeasonRow {
    place: number;
    player: string;
    name: string;
    kind: "person" | "bot" | "ghost";
    points: number;
    wins: number;
    /** The points of their worst results, which do not count. */
    dropped: number;
  }

  /** Something for a person to read. `key` is stable, so a client can translate it. */
  interface Sentence {
    key: string;
    /** What fills the gaps in the sentence. */
    values: Record<string, string | number | number | string[]>;
    /** In English, with the values filled in. */
    text: string;
  }

  /** A player's score in a series. `places` has one for each round, null where it was missed. */
  interface SeriesRow {
    place: number;
    player: string;
    name: string;
    kind: "person" | "bot" | "ghost";
    points: number;
    wins: number;
    places: (number | null)[];
    /** In the player's latest race, if that had teams. */
    team?: number | null;
    result: Sentence;
  }

  /** What the host chose for a race. Durations are in seconds. */
  interface Settings {
    countdown: number;
    time_limit: number;
    /** Time left to the others once a person finishes. */
    grace: number | null;
    /** Cards home to finish, the dealt one included. */
    goal: number;
    undo: "free" | "safe" | "off";
    spectator_delay: number;
    public: boolean;
    /** Fixed rules, and ratings at stake. Otherwise it is friendly. */
    ranked: boolean;
    rank_by: "time" | "moves";
    /** How many teams there are; absent for none. */
    teams?: number | null;
  }

  /** How a team stands. It takes in the whole field, whichever player rows are sent. */
  interface TeamRow {
    team: number;
    place: number;
    /** Rivals beaten less rivals lost to, over the root of `size`. */
    score: number;
    /** How many players count for it. */
    size: number;
    /** Their mean of cards home. */
    home: number;
    won: boolean;
    /** Their mean goal. */
    goal: number;
  }

  /** A team's row of a table. `places` has one for each race, null where it had no players. */
  interface TeamTotal {
    place: number;
    team: number;
    points: number;
    wins: number;
    places: (number | null)[];
  }

  /** Someone who has entered. `seed` counts from 1, and is null during sign-up. */
  interface TournamentEntrant {
    player: string;
    name: string;
    /** A bot's strength, from 1 to 5. */
    level: number | null;
    seed: number | null;
    status: "in" | "out" | "withdrawn" | "removed";
    /** How they stand, or how it ended for them. */
    result: Sentence;
  }

  /** A final place. Those who went out alike share one. */
  interface TournamentPlace {
    player: string;
    name: string;
    place: number;
    /** The last round that they reached, from 1. */
    round: number;
    result: Sentence;
  }

  /** How the party's latest match stands, for someone who is still on an earlier one. */
  interface Upcoming {
    match: string;
    phase: "lobby" | "countdown" | "racing" | "finished";
    /** When the lobby stops waiting, once two are ready. */
    auto_start_at: number | null;
    starts_at: number | null;
  }

  /** A request that the operator has yet to answer. */
  interface WaitingRecognition {
    request: string;
    /** Four digits, which only the asker and the operator are shown. */
    number: string;
    /** Who the asker says that they are. */
    name: string;
    /** What the asker calls their device. May be empty. */
    label: string;
    party: string;
    title: string | null;
    /** Null if a typed name fits nobody absent. */
    member: ClaimedMember | null;
    /** How many others claim to be the same member. */
    rivals: number;
    /** Why it can't be confirmed now, if it can't. */
    obstacle: Sentence | null;
  }

  /** A member whom a deal waits for. */
  interface YetToPlay {
    player: string;
    name: string;
    /** Their attempt, if they have one open. */
    match: string | null;
  }
}
