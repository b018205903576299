// One-tap reactions: the buttons that send them, and showing them for a moment.

import { signal, useSignal } from "@preact/signals";
import { pause } from "../base/timers";
import { server } from "../net/connection";
import type { Match } from "../net/match";
import { Refusal } from "../net/refusal";
import { isolate, t } from "../text/messages";
import { Icon } from "../ui/icon";
import { toastError } from "../ui/toast";
import { hiddenPlayers } from "./hidden-chat";
import { hasCompany } from "./roles";
import "./marks.css";

type Reaction = Protocol.Pushes["reaction"];
type Kind = Reaction["reaction"];

const EMOJI: Record<Kind, string> = { cheer: "👏", heart: "❤️", laugh: "😄", oops: "😬", wow: "😮" };
const SHOWN_FOR = 3500;

/** Each sender's latest, oldest first. A page is in one match at a time. */
const recent = signal<Reaction[]>([]);

server.pushes.listen(null, async (push) => {
  if (push.type !== "reaction" || !(push.reaction in EMOJI)) return;
  recent.value = [...recent.value.filter(({ player }) => player !== push.player), push];
  await pause(SHOWN_FOR);
  recent.value = recent.value.filter((each) => each !== push);
});

const showing = () => recent.value.filter(({ player }) => !hiddenPlayers().includes(player));

function Emoji({ of: { reaction, name }, nameless }: { of: Reaction; nameless?: boolean }) {
  const what = t(`race.reaction.${reaction}`);
  const label = nameless ? what : t("race.reaction.by", { name: isolate(name), reaction: what });
  return (
    <span class="reacted" role="img" aria-label={label}>
      {EMOJI[reaction]}
    </span>
  );
}

/** Goes beside a player's name or bar. */
export function Reacted({ player }: { player: string }) {
  const own = showing().find((each) => each.player === player);
  return own ? <Emoji key={own.at} of={own} /> : null;
}

interface FeedProps {
  /** The players whose reactions the screen shows beside their own names. */
  except?: Who[];
  most: number;
  /** For a broadcast, where a spectator must not be able to put words on the screen. */
  nameless?: boolean;
}

/** The reactions of everyone who has no row on the screen. */
export function ReactionFeed({ except = [], most, nameless }: FeedProps) {
  const others = showing().filter(({ player }) => !except.some((who) => who.player === player));
  return (
    <div class="reaction-feed">
      {others.slice(-most).map((each) => (
        <span key={`${each.player} ${each.at}`}>
          <Emoji of={each} nameless={nameless} />
          {nameless ? <Icon name="eye" /> : <bdi aria-hidden="true">{each.name}</bdi>}
        </span>
      ))}
    </div>
  );
}

function ReactionButtons({ match }: { match: Match }) {
  const isResting = useSignal(false);
  async function react(reaction: Kind) {
    if (isResting.value) return;
    try {
      // It is never sent again, or after an outage, since it would then be about something else.
      await server.send("react", { match: match.code, reaction });
    } catch (error) {
      if (!(error instanceof Refusal && error.passing)) return toastError(error);
      isResting.value = true;
      await pause(error.frame.retry_after ?? 0);
      isResting.value = false;
    }
  }
  return (
    <fieldset aria-label={t("race.reactions")}>
      {(Object.keys(EMOJI) as Kind[]).map((kind) => (
        <button
          key={kind}
          type="button"
          aria-label={t(`race.reaction.${kind}`)}
          aria-disabled={isResting.value}
          // A clicked button must not keep the focus, or the space bar would press it and not draw.
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => react(kind)}
        >
          {EMOJI[kind]}
        </button>
      ))}
    </fieldset>
  );
}

export function Reactions({ match, ...feed }: FeedProps & { match: Match }) {
  if (!hasCompany(match.state)) return null;
  return (
    <div class="reactions">
      {match.may("react") && <ReactionButtons match={match} />}
      <ReactionFeed {...feed} />
    </div>
  );
}
