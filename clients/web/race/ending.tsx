// Ending a race early.

import { useOwned } from "../base/lifetime";
import type { Match } from "../net/match";
import { t } from "../text/messages";
import { Button } from "../ui/button";
import { askFirst } from "../ui/dialog";

export function EndButton({ match }: { match: Match }) {
  const { phase } = match.state;
  // The question goes once its words are no longer true.
  const whileTrue = useOwned((closed) => closed, [phase]);
  const question = {
    title: t("race.end.title"),
    text: t(phase === "racing" ? "race.end.racing" : "race.end.unraced"),
    agree: t("race.end.agree"),
    action: () => match.ask("end"),
  };
  if (phase === "lobby" || !match.may("end")) return null;
  return <Button onPress={() => askFirst(question, whileTrue)}>{t("race.end")}</Button>;
}

/** For a player who is done, and is left waiting for the others. */
export const EndOffer = ({ match }: { match: Match }) =>
  match.you && match.you.status !== "racing" ? <EndButton match={match} /> : null;
