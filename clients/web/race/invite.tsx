// The link that brings friends.

import type { Match } from "../net/match";
import { t } from "../text/messages";
import { ShareLink } from "../ui/share";

/** The party's link serves all evening. A guest has only this race's. */
export const invitePath = ({ party, match }: MatchState) =>
  party ? `party/${party}` : `m/${match}`;

export const InviteLink = ({ match }: { match: Match }) => (
  <ShareLink label={t("race.invite.link")} path={invitePath(match.state)} />
);
