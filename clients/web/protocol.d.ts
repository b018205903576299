// Generated from race_server/protocol by `make protocol`. Do not edit.

declare namespace Protocol {
  interface Requests {
    /** List the members whom a visitor may ask to be recognised as. */
    absent_members: {
      /** A number of your choice. `outdated` brings it back once the answer would differ. */
      subscription?: number | null;
      party: string;
    };
    /** Seat a bot. */
    add_bot: {
      level: number;
      key?: string | null;
      match: string;
    };
    /** Let a player have hints before the race has its winner. */
    allow_hints: {
      player: string;
      allowed?: boolean;
      match: string;
    };
    /** List the past days that have been played. */
    archive: {
      /** How many rows to skip. */
      offset?: number;
      /** How many rows to give. */
      limit?: number;
      /** A number of your choice. `outdated` brings it back once the answer would differ. */
      subscription?: number | null;
    };
    /** Ask to be recognised as a member. */
    ask_recognition: {
      player?: string | null;
      /** In place of `player`: the member whose name is closest. Whether it fits anyone is not told. */
      name?: string;
      /** Names this device to the operator and the player. */
      label?: string;
      party: string;
    };
    /** Share the players out evenly by recent pace. */
    balance_teams: {
      match: string;
    };
    /** End an open deal and its running attempts. It then counts for nothing. */
    cancel_deal: {
      party: string;
      deal: string;
    };
    /** Call the tournament off, with any current heats. */
    cancel_tournament: {
      tournament: string;
    };
    /** Rank a finished match's players with everyone who has raced its ghosts. */
    challenge: {
      match: string;
      /** How many rows to skip. */
      offset?: number;
      /** How many rows to give. */
      limit?: number;
      /** A number of your choice. `outdated` brings it back once the answer would differ. */
      subscription?: number | null;
    };
    /** Say something to everyone in the match, and in its party. */
    chat: {
      text: string;
      key?: string | null;
      match: string;
    };
    /** Name a co-host. */
    cohost: {
      player: string;
      /** False dismisses them. */
      cohost?: boolean;
      party: string;
    };
    /** Make a match and be its host. */
    create: {
      key?: string | null;
      /** The host's own deal. Without it, the deal is secret and random. */
      seed?: string | null;
      /** A level for each bot to seat. */
      bots?: number[] | null;
      /** A finished match's code: race its recorded players on its deal, with its goal and `rank_by`. Such a race is never public. */
      ghosts?: string | null;
      /** Get the asker's unfinished attempt at today's deal, or else a new one, to `join` and `start`. Of the settings, only `countdown` can be given. */
      daily?: boolean;
      /** An open day, such as `2026-12-25`: race the ghosts of its best four. */
      day?: string | null;
      /** Make a series of this many rounds, and its first round. */
      rounds?: number | null;
      /** The party's title, of up to 80 characters. */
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
    /** Open a tournament's sign-up, be its owner, and follow it. */
    create_tournament: {
      /** Up to 80 characters. */
      title: string;
      /** From 2 to 100. 2 is a knockout. */
      heat_size?: number;
      /** How many of each heat go through: fewer than `heat_size`. By default half, rounded down. */
      advance?: number | null;
      /** Up to a year ahead. With fewer than two entrants then, it is cancelled. Without it, the owner starts the tournament. */
      starts_at?: number | null;
      /** Seconds for which a round waits for its players, up to a day. Opening hundreds of heats takes some of them, so give a large field 30 or more. */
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
    /** Read a page of a day's board. */
    daily: {
      /** A UTC date, such as `2026-12-25`. Without it, today. */
      day?: string | null;
      /** How many rows to skip. */
      offset?: number;
      /** How many rows to give. */
      limit?: number;
      /** A number of your choice. `outdated` brings it back once the answer would differ. */
      subscription?: number | null;
    };
    /** Get a deal to play alone. */
    deal: {
      /** Get this seed's par. Without it, the deal is random and proven winnable, and has no par. */
      seed?: string | null;
    };
    /** Decline requests. */
    decline_recognition: {
      requests: string[];
    };
    /** Delete all that someone has said in the party. They are told. */
    delete_lines: {
      player: string;
      match: string;
    };
    /** List the asker's own devices. */
    devices: {};
    /** Change any of the terms that `create_tournament` takes, other than `language`. */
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
    /** Finish the race now. */
    end: {
      match: string;
    };
    /** Sign up, and follow the tournament. */
    enter: {
      tournament: string;
    };
    /** Enter a bot. */
    enter_bot: {
      level: number;
      key?: string | null;
      tournament: string;
    };
    /** Erase a player's name, chat and profile, for good. */
    erase: {
      player: string;
    };
    /** Set everyone's goal from their recent pace. */
    even_out: {
      match: string;
    };
    /** Make another person the host. */
    hand_over: {
      player: string;
      match: string;
    };
    /** Give a player a goal of their own. */
    handicap: {
      player: string;
      /** Cards home to finish. Null, or the race's goal, lifts the handicap. */
      goal: number | null;
      match: string;
    };
    /** Say who this is, before any other request. */
    hello: {
      name: string;
      /** The token of an earlier `hello`, or a random one of your own. Without it, the server makes one. */
      token?: string | null;
      /** A program sets this. */
      bot?: boolean;
    };
    /** Ask what to play on a board. */
    hint: {
      /** A `Board`, as the server sends them. */
      board: object;
    };
    /** List a player's matches. */
    history: {
      /** Without it, the asker. */
      player?: string | null;
      /** How many rows to skip. */
      offset?: number;
      /** How many rows to give. */
      limit?: number;
      /** A number of your choice. `outdated` brings it back once the answer would differ. */
      subscription?: number | null;
    };
    /** Take a seat, or take it back. */
    join: {
      match: string;
    };
    /** Store games played elsewhere as a finished `practice` match, to replay, review and race. */
    keep: {
      seed: string;
      runs: KeptRun[];
      goal?: number | null;
      key?: string | null;
      /** The first run is the asker's, and the rest are ghosts. With false, all are ghosts and no profile changes. */
      own?: boolean;
      rank_by?: "moves" | "time";
    };
    /** Remove a player, a spectator, a bot or a ghost from the match and its party. */
    kick: {
      player: string;
      match: string;
    };
    /** Read a page of the settled ratings. */
    leaderboard: {
      /** How many rows to skip. */
      offset?: number;
      /** How many rows to give. */
      limit?: number;
      /** A number of your choice. `outdated` brings it back once the answer would differ. */
      subscription?: number | null;
    };
    /** Leave a match, and stop its pushes. */
    leave: {
      match: string;
    };
    /** Become the player who made a link code or a recovery key, and leave all matches. */
    link: {
      /** The link code or the recovery key. Case, spaces and punctuation are ignored. */
      code: string;
      /** What to call this device in the player's list. */
      label?: string;
    };
    /** Make a code with which another device becomes this player. */
    link_code: {};
    /** Keep new players out of the party. */
    lock: {
      locked?: boolean;
      match: string;
    };
    /** See a match without entering it. */
    look: {
      /** A number of your choice. `outdated` brings it back once the answer would differ. */
      subscription?: number | null;
      match: string;
    };
    /** Play a gesture: a list of moves that is applied whole or not at all. */
    move: {
      /** The action's number: one more than the seat's last. */
      n: number;
      /** In the rules' notation, such as `t3-t7`. A draw can only come last, so that no refusal tells of an undrawn card. */
      moves: string[];
      /** Add the moves to the previous gesture, if there is one. */
      auto?: boolean;
      match: string;
    };
    /** Stop someone's new lines in the whole party. */
    mute: {
      player: string;
      /** False lifts it. */
      muted?: boolean;
      match: string;
    };
    /** End the season and start the next. */
    new_season: {
      party: string;
    };
    /** Get the current round of a series, which is a new lobby if the last has finished. */
    next_round: {
      /** The code of a series, or of a party. */
      series: string;
      /** For a host: whether a new match is public. Null keeps the last one's setting. */
      public?: boolean | null;
    };
    /** Get the overlay code of a party or a tournament. */
    overlay: {
      /** Make a new one, which shuts every overlay out. */
      renew?: boolean;
      party: string;
    };
    /** List the asker's ten recent parties. */
    parties: {
      /** A number of your choice. `outdated` brings it back once the answer would differ. */
      subscription?: number | null;
    };
    /** Read a party, by its own code or that of its series. */
    party: {
      /** True comes in as a member, starts the pushes and counts as being there. False stops that. */
      follow?: boolean | null;
      /** For an overlay: only read, and be on no list. */
      unseen?: boolean;
      /** A number of your choice. `outdated` brings it back once the answer would differ. */
      subscription?: number | null;
      party: string;
    };
    /** Read today's daily board of a party's members. */
    party_daily: {
      party: string;
      /** A number of your choice. `outdated` brings it back once the answer would differ. */
      subscription?: number | null;
    };
    /** Ask what the asker has missed in a party. */
    party_news: {
      party: string;
      /** A number of your choice. `outdated` brings it back once the answer would differ. */
      subscription?: number | null;
    };
    /** Hold the next round back. Open heats go on. */
    pause_tournament: {
      /** False lets the round go. */
      paused?: boolean;
      tournament: string;
    };
    /** Ask for the server's time. */
    ping: {};
    /** Get the asker's one attempt at a posted deal, to `join` and `start`. */
    play_deal: {
      party: string;
      deal: string;
    };
    /** Post a new secret deal, which each member plays once before its deadline. */
    post_deal: {
      party: string;
      /** The deadline, within 90 days. */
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
    /** Read a player's career. */
    profile: {
      /** Without it, the asker. The id of a linked device that never raced gives the player that it is. */
      player?: string | null;
      /** A number of your choice. `outdated` brings it back once the answer would differ. */
      subscription?: number | null;
    };
    /** Find a ranked public race to join. */
    quick: {};
    /** List the public races. */
    races: {
      /** A number of your choice. `outdated` brings it back once the answer would differ. */
      subscription?: number | null;
    };
    /** Show a reaction to everyone in the match. */
    react: {
      reaction: "cheer" | "heart" | "laugh" | "oops" | "wow";
      key?: string | null;
      match: string;
    };
    /** Let a kicked player back in. */
    readmit: {
      player: string;
      party: string;
    };
    /** Get ready for the start. */
    ready: {
      /** False takes it back. From a host, false also gains another full wait. */
      ready?: boolean;
      match: string;
    };
    /** Confirm a request that has no `obstacle`. */
    recognise: {
      request: string;
    };
    /** Read the requests to be recognised that concern this connection, and start their pushes. */
    recognitions: {};
    /** Read a finished match's record, a page at a time. */
    record: {
      /** From the page before. */
      cursor?: string | null;
      match: string;
    };
    /** Make a key with which any device can become this player. */
    recovery_key: {};
    /** Get the party's current match, which is a new one if the last has finished. */
    rematch: {
      /** For a host: whether a new match is public. Null keeps the last one's setting. */
      public?: boolean | null;
      match: string;
    };
    /** Take another player or a bot out, also from a running heat. They can't enter again. */
    remove_entrant: {
      player: string;
      tournament: string;
    };
    /** Take a new name: on the boards, in parties and lobbies, and on each of one's connections. */
    rename: {
      name: string;
    };
    /** Report a person to the server's operator, with their name and recent lines. */
    report: {
      player: string;
      /** Where they were met: a match, or a party. Null for their profile. */
      match?: string | null;
      /** Any text. Clients offer "chat", "name" and "cheating". */
      reason?: string;
    };
    /** Have a heat raced again, on a new deal. */
    rerace: {
      /** The heat's code. */
      match: string;
      tournament: string;
    };
    /** Stop racing, and keep the count of cards home. */
    resign: {
      match: string;
    };
    /** Ask whether a code is that of a match, a party, a series or a tournament. */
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
    /** Get the solver's review of a finished match. */
    review: {
      /** Make sure of this player's `rescue` and `coaching`. */
      player?: string | null;
      /** While the deal is closed, review one's own finished attempt. That gives the score, figures, pauses and detours, but no card, move or par. */
      early?: boolean;
      match: string;
    };
    /** Go back to the last position that the solver wins, whatever the undo setting. */
    rewind: {
      /** The action's number: one more than the seat's last. */
      n: number;
      match: string;
    };
    /** Read a series' table. */
    series: {
      series: string;
      /** A number of your choice. `outdated` brings it back once the answer would differ. */
      subscription?: number | null;
    };
    /** Change the given settings. */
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
    /** Read the split times of a race. */
    splits: {
      match: string;
    };
    /** Start the countdown, alone if need be. */
    start: {
      match: string;
    };
    /** Close the sign-up and draw the first round now. It needs two entrants. */
    start_tournament: {
      tournament: string;
    };
    /** Go to a team. */
    team: {
      /** Counted from 1. */
      team: number;
      /** The host can send another player. */
      player?: string | null;
      match: string;
    };
    /** Name the party. */
    title: {
      /** Up to 80 characters. Empty text takes the title away. */
      title: string;
      party: string;
    };
    /** Read a tournament. */
    tournament: {
      /** True starts its pushes, and false stops them. */
      follow?: boolean | null;
      tournament: string;
    };
    /** List the tournaments that the asker owns or has entered. */
    tournaments: {
      /** A number of your choice. `outdated` brings it back once the answer would differ. */
      subscription?: number | null;
    };
    /** Take the last gesture back. */
    undo: {
      /** The action's number: one more than the seat's last. */
      n: number;
      match: string;
    };
    /** Take a device from a player. */
    unlink: {
      device: string;
      player: string;
    };
    /** End a subscription, if it has not ended yet. */
    unsubscribe: {
      subscription: number;
    };
    /** Stop a spectator's pushes. */
    unwatch: {
      match: string;
    };
    /** Follow up to 32 players' boards as a spectator. */
    watch: {
      /** The players to follow. Without it, a page in order of joining. */
      follow?: string[] | null;
      /** Where that page starts. */
      offset?: number;
      /** If the race is over, show its finish at once. */
      skip_delay?: boolean;
      /** For an overlay: watch without being at the party. Use a token for this alone. */
      unseen?: boolean;
      match: string;
    };
    /** Take the entry back, or after the start forfeit. */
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
      total: number;
      rows: AttemptRow[];
      /** Null while there is an `attempt`. */
      you: AttemptRow | null;
      /** The asker's attempt that counts, while it is unfinished: `join` it. */
      attempt: string | null;
      /** The rule by which the rows are ranked. */
      order: Sentence;
      match: string;
      goal: number;
      rank_by: "time" | "moves";
      /** False if nobody made a move: there is nothing to race. */
      has_ghosts: boolean;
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
    /** The new match. */
    create: {
      id: number;
      type: "ok";
      match: string;
      /** The SHA-256 of the seed. */
      commitment: string;
      /** Null for a daily deal. */
      party: string | null;
      /** The series' code, if this is its first round. */
      series?: string;
    };
    /** The new tournament's code. */
    create_tournament: {
      id: number;
      type: "ok";
      tournament: string;
    };
    /** A day's board. */
    daily: {
      id: number;
      type: "ok";
      total: number;
      rows: AttemptRow[];
      /** Null while there is an `attempt`. */
      you: AttemptRow | null;
      /** The asker's attempt that counts, while it is unfinished: `join` it. */
      attempt: string | null;
      /** The rule by which the rows are ranked. */
      order: Sentence;
      day: string;
      today: string;
      /** Milliseconds since the epoch, by the server's clock. */
      ends_at: number;
      /** Milliseconds since the epoch, by the server's clock. */
      opens_at: number;
      /** Whether nobody can play it as the daily deal any more. */
      open: boolean;
      /** Null until the day is open. */
      seed: string | null;
      /** Whether the asker's counting attempt is used. */
      played: boolean;
      /** The asker's own, as of today. */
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
    /** Who the connection is. */
    hello: {
      id: number;
      type: "ok";
      /** The public id, which is a hash of the token. */
      player: string;
      /** The whole identity. Keep it secret, and send it next time. */
      token: string;
      /** As the server cleaned it. */
      name: string;
      /** Milliseconds since the epoch, by the server's clock. */
      now: number;
      /** The address for invite links, ending in `/`. Null if the one that the client used is the best known. */
      url: string | null;
      /** On a shared server: it came through the tunnel, or is at the server's computer. */
      place: "operator" | "tunnel" | null;
    };
    /** What to play. */
    hint: {
      id: number;
      type: "ok";
      /** They end with a draw or with more cards home. Empty if the solver sees none. */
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
    /** A match, and the player's own seat. */
    join: {
      id: number;
      type: "ok";
      match: string;
      phase: "lobby" | "countdown" | "racing" | "finished";
      /** Milliseconds since the epoch, by the server's clock. */
      now: number;
      /** How many players there are. */
      total: number;
      /** Who runs the match now: the owner if connected to it, else a co-host who is, else the `stand_in`. Empty in a race without a host. */
      host: string;
      locked: boolean;
      settings: Settings;
      /** Whether the deal can be won; null if that is not known. */
      proven: boolean | null;
      /** In order of place, which before the start is the order of joining. Past 128 players it has only a part. */
      players: Player[];
      /** The SHA-256 of the seed. */
      commitment: string;
      /** Whether someone could know the deal. */
      seed_chosen: boolean;
      origin: Origin;
      /** Null until it is known, and in a match that never started. */
      starts_at: number | null;
      /** Null until it is known. `grace` brings it forward. */
      ends_at: number | null;
      /** The last 50 lines. */
      chat: ChatLine[];
      /** The later current match, if the viewer may have it. */
      rematch: string | null;
      /** How many are watching. */
      spectators: number;
      standings?: Player[];
      seed?: string | null;
      /** The number of moves in the solver's win, if it found one. */
      par?: number | null;
      /** `idle` if a player ended it because the rest were, `host` for any other early end. */
      reason?: "done" | "time_limit" | "grace" | "host" | "expired" | "idle";
      outcome?: Outcome;
      /** The party's code. Null for a guest, and in a race played alone. */
      party: string | null;
      /** In a heat, the tournament's code. Null for a guest. */
      tournament: string | null;
      /** The party's owner. Any `host` but the owner stands in for them. */
      owner: string;
      cohosts: string[];
      /** Up to 16 who are there and not ready: seated, or still on the last results. */
      waiting_for: string[];
      /** When the lobby stops waiting, once two are ready. */
      auto_start_at: number | null;
      /** From when a player who is done may `end` the race, unless a racer acts first. */
      idle_at: number | null;
      /** From when nobody can beat the best finisher. A penalty puts it in the future, and a better finish brings it forward. */
      won_at: number | null;
      /** Null where wasted moves cost no time. */
      allowance: Allowance | null;
      /** True after a lopsided race, and in its rematch's lobby until the host changes a goal. Offer `even_out` then. */
      lopsided: boolean;
      /** Those still on the last results. `balance_teams` counts them too. */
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
      /** The player's own row. */
      you: Player;
      /** The number of the seat's last accepted action. */
      n: number;
      /** Null before the start. */
      board: Board | null;
      /** The moves of each gesture not undone, oldest first. */
      gestures: string[][];
      can_undo: boolean;
      /** The stock's next three cards, first to be drawn first. Only a racer under free undo gets them, who could draw and undo anyway, and never in a race for the fewest moves. Show none before it is drawn. */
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
    /** A code of eight characters. It links one device, within ten minutes. */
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
    /** A match seen from outside. */
    look: {
      id: number;
      type: "ok";
      match: string;
      phase: "lobby" | "countdown" | "racing" | "finished";
      /** Milliseconds since the epoch, by the server's clock. */
      now: number;
      /** How many players there are. */
      total: number;
      /** Who runs the match now: the owner if connected to it, else a co-host who is, else the `stand_in`. Empty in a race without a host. */
      host: string;
      locked: boolean;
      settings: Settings;
      /** Whether the deal can be won; null if that is not known. */
      proven: boolean | null;
      /** In order of place, which before the start is the order of joining. Past 128 players it has only a part. */
      players: Player[];
      /** The SHA-256 of the seed. */
      commitment: string;
      /** Whether someone could know the deal. */
      seed_chosen: boolean;
      origin: Origin;
      /** Null until it is known, and in a match that never started. */
      starts_at: number | null;
      /** Null until it is known. `grace` brings it forward. */
      ends_at: number | null;
      /** The last 50 lines. */
      chat: ChatLine[];
      /** The later current match, if the viewer may have it. */
      rematch: string | null;
      /** How many are watching. */
      spectators: number;
      standings?: Player[];
      seed?: string | null;
      /** The number of moves in the solver's win, if it found one. */
      par?: number | null;
      /** `idle` if a player ended it because the rest were, `host` for any other early end. */
      reason?: "done" | "time_limit" | "grace" | "host" | "expired" | "idle";
      outcome?: Outcome;
      /** The party's code. Null for a guest, and in a race played alone. */
      party: string | null;
      /** In a heat, the tournament's code. Null for a guest. */
      tournament: string | null;
      /** The party's owner. Any `host` but the owner stands in for them. */
      owner: string;
      cohosts: string[];
      /** Up to 16 who are there and not ready: seated, or still on the last results. */
      waiting_for: string[];
      /** When the lobby stops waiting, once two are ready. */
      auto_start_at: number | null;
      /** From when a player who is done may `end` the race, unless a racer acts first. */
      idle_at: number | null;
      /** From when nobody can beat the best finisher. A penalty puts it in the future, and a better finish brings it forward. */
      won_at: number | null;
      /** Null where wasted moves cost no time. */
      allowance: Allowance | null;
      /** True after a lopsided race, and in its rematch's lobby until the host changes a goal. Offer `even_out` then. */
      lopsided: boolean;
      /** Those still on the last results. `balance_teams` counts them too. */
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
      /** Whether the viewer has a seat in it. */
      seated: boolean;
    };
    /** Action `n` is stored. */
    move: {
      id: number;
      type: "ok";
      n: number;
      /** The card that a draw turned. */
      drawn: string | null;
      /** The stock's next three cards, first to be drawn first. Only a racer under free undo gets them, who could draw and undo anyway, and never in a race for the fewest moves. Show none before it is drawn. */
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
      /** It adds up the current series, or else the evening, which ends after eight hours without a race. */
      table: SeriesRow[];
      /** The length of its series, if it plays those. */
      rounds: number | null;
      /** The code of the current series. */
      series: string | null;
      /** The codes of the last 20 before it, oldest first. `series` gives their tables. */
      past_series: string[];
      /** Of the table. Only a series that is over has winners. */
      outcome: Outcome;
      /** Absent unless a counted race had teams. */
      teams?: TeamTotal[];
      /** The open ones and the last ten, oldest first. */
      deals: PostedDeal[];
      /** The season's rows, best first. It keeps 2,000 players, and drops the lowest past that. */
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
      rows: AttemptRow[];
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
    /** The server's time. */
    ping: {
      id: number;
      type: "ok";
      /** Milliseconds since the epoch, by the server's clock. */
      now: number;
      /** This node can't reach its store. Another node may. */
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
    /** A player's career. */
    profile: {
      id: number;
      type: "ok";
      player: string;
      name: string;
      /** All that had a rival, rated or not. */
      races: number;
      wins: number;
      rating: number | null;
      provisional: boolean;
      place: number | null;
      streak: number;
      /** The best time for each of the goals 26, 52 and 104. */
      best: BestTime[];
      /** The time and the rating after each of the last 100 rated races, oldest first. */
      chart: [number, number][];
      /** The 50 met most often. In another's profile, only the asker. */
      rivals: Rival[];
      /** The finishes among the last 100 matches, oldest first. */
      trend: Finish[];
    };
    /** A match to join. */
    quick: {
      id: number;
      type: "ok";
      match: string;
      /** Seconds. If the lobby still waits then, offer to leave it and race a bot. */
      offer_bot_after: number;
      /** The level of that bot. */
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
    /** The next lines of the record. */
    record: {
      id: number;
      type: "ok";
      text: string;
      /** Ask again with it for more. Null after the last page. */
      cursor: string | null;
    };
    /** A key for `link`, of 24 characters in six groups. The server can't show it again. */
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
      /** The stock's next three cards, first to be drawn first. Only a racer under free undo gets them, who could draw and undo anyway, and never in a race for the fewest moves. Show none before it is drawn. */
      ahead?: string[];
    };
    /** How a series stands. `match` and `phase` are the latest round's. */
    series: {
      id: number;
      type: "ok";
      series: string;
      /** How many it has in all. */
      rounds: number;
      /** How many of them have been played. */
      played: number;
      match: string | null;
      phase: "lobby" | "countdown" | "racing" | "finished";
      finished: boolean;
      /** The codes of those rounds. */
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
    /** The times at each mark. */
    splits: {
      id: number;
      type: "ok";
      /** 26, 52 and 78 cards home, as far as the goal. */
      marks: number[];
      /** The asker and the two best-placed others, or after the finish the first 128 others. */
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
      /** The heats of each round drawn so far. */
      rounds: Heat[][];
      /** How many rounds there will be if nobody forfeits. */
      rounds_planned: number;
      /** One for each of those rounds. */
      round_names: Sentence[];
      /** The matches of heats that were raced again. */
      set_aside: string[];
      /** How it is played. */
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
      /** The stock's next three cards, first to be drawn first. Only a racer under free undo gets them, who could draw and undo anyway, and never in a race for the fewest moves. Show none before it is drawn. */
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
    unsubscribe: {
      id: number;
      type: "ok";
    };
    /** Done, with nothing to tell. */
    unwatch: {
      id: number;
      type: "ok";
    };
    /** A match, and the followed boards. */
    watch: {
      id: number;
      type: "ok";
      match: string;
      phase: "lobby" | "countdown" | "racing" | "finished";
      /** Milliseconds since the epoch, by the server's clock. */
      now: number;
      /** How many players there are. */
      total: number;
      /** Who runs the match now: the owner if connected to it, else a co-host who is, else the `stand_in`. Empty in a race without a host. */
      host: string;
      locked: boolean;
      settings: Settings;
      /** Whether the deal can be won; null if that is not known. */
      proven: boolean | null;
      /** In order of place, which before the start is the order of joining. Past 128 players it has only a part. */
      players: Player[];
      /** The SHA-256 of the seed. */
      commitment: string;
      /** Whether someone could know the deal. */
      seed_chosen: boolean;
      origin: Origin;
      /** Null until it is known, and in a match that never started. */
      starts_at: number | null;
      /** Null until it is known. `grace` brings it forward. */
      ends_at: number | null;
      /** The last 50 lines. */
      chat: ChatLine[];
      /** The later current match, if the viewer may have it. */
      rematch: string | null;
      /** How many are watching. */
      spectators: number;
      standings?: Player[];
      seed?: string | null;
      /** The number of moves in the solver's win, if it found one. */
      par?: number | null;
      /** `idle` if a player ended it because the rest were, `host` for any other early end. */
      reason?: "done" | "time_limit" | "grace" | "host" | "expired" | "idle";
      outcome?: Outcome;
      /** The party's code. Null for a guest, and in a race played alone. */
      party: string | null;
      /** In a heat, the tournament's code. Null for a guest. */
      tournament: string | null;
      /** The party's owner. Any `host` but the owner stands in for them. */
      owner: string;
      cohosts: string[];
      /** Up to 16 who are there and not ready: seated, or still on the last results. */
      waiting_for: string[];
      /** When the lobby stops waiting, once two are ready. */
      auto_start_at: number | null;
      /** From when a player who is done may `end` the race, unless a racer acts first. */
      idle_at: number | null;
      /** From when nobody can beat the best finisher. A penalty puts it in the future, and a better finish brings it forward. */
      won_at: number | null;
      /** Null where wasted moves cost no time. */
      allowance: Allowance | null;
      /** True after a lopsided race, and in its rematch's lobby until the host changes a goal. Offer `even_out` then. */
      lopsided: boolean;
      /** Those still on the last results. `balance_teams` counts them too. */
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
      /** Null before the start. A followed player who is not in `boards` starts from it. */
      opening: Board | null;
      /** By player id. */
      boards: Record<string, Board>;
      /** The rows of the followed players. */
      followed: Player[];
      /** By player id, the milliseconds since the start and the cards home at each change. Past 1,000 actions it has the new highs and the latest count. */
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
    /** The start is fixed. */
    countdown: {
      type: "countdown";
      match: string;
      /** Milliseconds since the epoch, by the server's clock. */
      starts_at: number;
    };
    /** What `devices` gives may have changed: ask again. */
    devices_changed: {
      type: "devices_changed";
    };
    /** The race is over. */
    finished: {
      type: "finished";
      match: string;
      /** Every player, in order of place. Equal results share a place. */
      standings: Player[];
      /** Null while others can still play the deal. */
      seed: string | null;
      /** The number of moves in the solver's win, if it found one. */
      par: number | null;
      /** `idle` if a player ended it because the rest were, `host` for any other early end. */
      reason: "done" | "time_limit" | "grace" | "host" | "expired" | "idle";
      /** False if it ended in the lobby or the countdown. */
      started: boolean;
      outcome: Outcome;
      /** True after a lopsided race, and in its rematch's lobby until the host changes a goal. Offer `even_out` then. */
      lopsided: boolean;
      /** The teams that have players, best first, if there are teams. */
      teams?: TeamRow[];
    };
    /** This connection has a new name, or is another player. */
    identity: {
      type: "identity";
      player: string;
      name: string;
    };
    /** The players, who is connected, the host, the lock, the settings or `proven` changed. */
    lobby: {
      type: "lobby";
      match: string;
      /** These replace all rows. Past 128 players, they are the leaders and the receiver's neighbours. */
      players: Player[];
      /** How many players there are. */
      total: number;
      host: string;
      locked: boolean;
      settings: Settings;
      /** Whether the deal can be won; null if that is not known. */
      proven: boolean | null;
      /** The party's owner. Any `host` but the owner stands in for them. */
      owner: string;
      cohosts: string[];
      /** Up to 16 who are there and not ready: seated, or still on the last results. */
      waiting_for: string[];
      /** When the lobby stops waiting, once two are ready. */
      auto_start_at: number | null;
      allowance: Allowance | null;
      /** True after a lopsided race, and in its rematch's lobby until the host changes a goal. Offer `even_out` then. */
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
    /** What the followed players did, in order. */
    moved: {
      type: "moved";
      match: string;
      actions: Action[];
    };
    /** The party's current match changed its phase or its time of start. */
    next_race: {
      type: "next_race";
      match: string;
      /** Null once the receiver may not have that match. */
      next_race: Upcoming | null;
    };
    /** Something that the receiver should be told. */
    notice: {
      type: "notice";
      match: string;
      notice: Sentence;
    };
    /** The request that had this `subscription` would now get another answer. Send it again. */
    outdated: {
      type: "outdated";
      subscription: number;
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
    /** The party changed, by anything but a chat line. */
    party_changed: {
      type: "party_changed";
      party: string;
      /** Null for someone who was kicked, banned or unlinked. */
      state: PartyState | null;
    };
    /** What has changed in the race. */
    progress: {
      type: "progress";
      match: string;
      /** The rows that have changed, each in full, in order of place. */
      players: Player[];
      /** Whether these are all the rows shown: drop any others. */
      whole: boolean;
      /** How many players there are. */
      total: number;
      ends_at: number | null;
      /** From when a player who is done may `end` the race, unless a racer acts first. */
      idle_at?: number;
      /** The teams that have players, best first, if there are teams. */
      teams?: TeamRow[];
      /** From when nobody can beat the best finisher. A penalty puts it in the future, and a better finish brings it forward. */
      won_at?: number;
    };
    /** Somebody reacted. */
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
    /** There is a next match: join or watch it to come along. */
    rematch: {
      type: "rematch";
      match: string;
      /** Its code. */
      next: string;
    };
    /** The host removed this player, or they are out of the tournament whose heat this is. */
    removed: {
      type: "removed";
      match: string;
    };
    /** A newer connection has the seat. Join again to take it back. */
    replaced: {
      type: "replaced";
      match: string;
    };
    /** What was sent may be out of date: `join` or `watch` again. */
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
      /** The stock's next three cards, first to be drawn first. Only a racer under free undo gets them, who could draw and undo anyway, and never in a race for the fewest moves. Show none before it is drawn. */
      ahead?: string[];
    };
    /** Where the receiver should be now. */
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
    /** The kind of failure. */
    code: "bad_request" | "not_found" | "forbidden" | "wrong_phase" | "illegal_move" | "out_of_order" | "limit" | "rate_limited" | "unavailable" | "damaged";
    /** Written for the player. */
    message: string;
    /** Names the exact cause, and so the `message`. */
    key: string;
    /** What fills the gaps in the sentence. */
    values: Record<string, string | number | number | string[]>;
    /** Milliseconds to wait, if rate limited. */
    retry_after?: number;
    /** The number of the seat's last accepted action. */
    n?: number;
    board?: Board | null;
    /** The moves of each gesture not undone, oldest first. */
    gestures?: string[][];
    can_undo?: boolean;
    /** The stock's next three cards, first to be drawn first. Only a racer under free undo gets them, who could draw and undo anyway, and never in a race for the fewest moves. Show none before it is drawn. */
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
    /** How many played it. */
    total: number;
    best: AttemptRow | null;
  }

  /** The attempt that counts for one player. Equal results share a place. */
  interface AttemptRow {
    place: number;
    player: string;
    name: string;
    status: "racing" | "finished" | "resigned" | "timed_out";
    home: number;
    /** The player's own. Only a posted deal ranks handicapped games. */
    goal: number;
    moves: number;
    /** Milliseconds to the goal, or null if it was not reached. */
    time: number | null;
    /** Milliseconds to `home` cards. With `penalty`, it orders rows. */
    reached: number;
    /** Milliseconds added to the time for wasted moves. */
    penalty?: number;
    kind?: "person" | "bot" | "ghost";
    /** The attempt. Null in a challenge, and on a day that is not yet open. */
    match?: string | null;
    /** Days in a row, on the daily deal. Otherwise null. */
    streak?: number | null;
    /** Played in the match that set a challenge. */
    original?: boolean;
    /** What a posted deal gave, once it has closed. */
    points?: number | null;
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

  /** A position. Piles list their cards from the bottom. */
  interface Board {
    /** The rank that each foundation starts with. */
    base: string;
    tableau: string[][];
    /** A card or null for each. */
    cells: (string | null)[];
    foundations: string[][];
    waste: string[];
    /** How many cards are left to draw. */
    stock: number;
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

  /** A stretch of the game that cost a player, from action `n` to action `until`. */
  interface CostlyPlace {
    kind: "detour" | "long_way" | "pause";
    n: number;
    /** Milliseconds since the start of the race. */
    at: number;
    until: number;
    /** The moves that it cost. */
    moves: number;
    /** The milliseconds that it cost. */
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
    /** Those who went through. */
    advanced: string[];
    /** Once `over`, best first. The other players forfeited. */
    order: string[];
    over: boolean;
    bye: boolean;
    /** When it stops waiting for its players. */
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
    /** Which of `join`, `watch`, `record` and `rerace` the viewer may send for its match. Read it again when the viewer is done in their own heat. */
    may: string[];
  }

  /** A game played elsewhere. */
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

  /** The gesture that lost the game, `played` after action `n`, and a `better` move. */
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

  /** Why a match exists. */
  interface Origin {
    kind: "race" | "ghost" | "practice" | "daily" | "series" | "quick" | "posted";
    /** The raced match, the day, the series or the posted deal. A guest is not told the series. */
    ref: string | null;
  }

  /** Who won a match, a series or a tournament, and why. Every viewer is told the same. */
  interface Outcome {
    /** Player ids. There may be several, or none. With teams, they are the best players. */
    winners: string[];
    /** Team numbers. */
    winning_teams: number[];
    /** Such as "Ada wins the round". Its `name` or `names` are in the order of `winners`. */
    headline: Sentence;
    /** How it ended and who ended it, why nobody won, and why a tie is in its order. */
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
    /** It adds up the current series, or else the evening, which ends after eight hours without a race. */
    table: SeriesRow[];
    /** The length of its series, if it plays those. */
    rounds: number | null;
    /** The code of the current series. */
    series: string | null;
    /** The codes of the last 20 before it, oldest first. `series` gives their tables. */
    past_series: string[];
    /** Of the table. Only a series that is over has winners. */
    outcome: Outcome;
    /** Absent unless a counted race had teams. */
    teams?: TeamTotal[];
    /** The open ones and the last ten, oldest first. */
    deals: PostedDeal[];
    /** The season's rows, best first. It keeps 2,000 players, and drops the lowest past that. */
    season: SeasonRow[];
    current_season: CurrentSeason;
    /** The last 200, oldest first. */
    past_seasons: PastSeason[];
    /** The requests that this viewer may send now, with effect. */
    may: string[];
    /** By player id, the requests that this viewer may aim at them. */
    may_for: Record<string, string[]>;
  }

  /** A match in a history. */
  interface PastMatch {
    /** Null unless it was public or the asker played in it, and once retention has deleted it. */
    match: string | null;
    /** Its start. */
    at: number;
    kind: "race" | "ghost" | "practice" | "daily" | "series" | "quick" | "posted";
    /** The player's own. */
    goal: number;
    /** How many players it had. */
    total: number;
    place: number;
    status: "racing" | "finished" | "resigned" | "timed_out";
    home: number;
    moves: number;
    time: number | null;
    too_fast: boolean;
    rating: number | null;
    change: number | null;
    /** Up to three names, if it was public or the asker played in it. */
    against: string[];
    ended: "finished" | "resigned" | "timed_out" | "stopped" | "removed" | null;
    /** A daily attempt after the one that counted. */
    practice: boolean;
    /** As in the standings, but it never names who stopped a race. Null only during an upgrade. */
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
    /** A `stopped` player is `timed_out` here, and a `removed` one `resigned`. */
    status: "racing" | "finished" | "resigned" | "timed_out";
    /** Cards on the foundations. */
    home: number;
    /** Card moves and draws, undone ones included. */
    moves: number;
    place: number;
    /** Milliseconds from the start to the goal, without `penalty`. */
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
    /** Null for a player who finished. */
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

  /** A deal and its ranking. */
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
    /** The SHA-256 of the seed. */
    commitment: string;
    /** Null unless `may` has `record`. */
    seed: string | null;
    /** The attempts that have ended, best first by `order`. */
    rows: AttemptRow[];
    /** The members who have yet to finish. */
    waiting_for: YetToPlay[];
    /** The rule by which the rows are ranked. */
    order: Sentence;
    /** Null until it has closed. */
    outcome: Outcome | null;
    /** `play_deal` until the viewer has finished, `cancel_deal`, and `record` if they may have the seed and the attempts' replays. */
    may: string[];
  }

  /** A race that anyone may find. */
  interface PublicRace {
    match: string;
    phase: "lobby" | "countdown" | "racing" | "finished";
    host_name: string;
    /** How many players there are. */
    total: number;
    goal: number;
    locked: boolean;
    /** Milliseconds since the epoch, by the server's clock. */
    created_at: number;
    /** The people still racing, or 0 if its deal is sealed or it has one player. The front page features the highest. */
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
    /** How many it has. */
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

  /** The last position from which the solver still wins, after action `n`. */
  interface Rescue {
    n: number;
    /** Milliseconds since the start of the race. */
    at: number;
    board: Board;
    /** The moves that win from there. */
    line: string[];
    /** What the next position is: `lost` where that is proven, else `unknown`. `winnable` means that the final position could still be won. */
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

  /** Something for a person to read. */
  interface Sentence {
    /** It never changes its meaning, so a client can translate by it. */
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

  /** A match's race settings. Durations are in seconds. */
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

  /** How a team stands. It covers the whole field, whichever players' rows are sent. */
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
