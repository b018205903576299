// The link that brings friends.

import type { Match } from "../net/match";
import { t } from "../text/messages";
import { ShareLink } from "../ui/share";
import { hasCompany } from "./roles";

/** The party's link serves all evening. A guest has only this race's. */
export const invitePath = ({ party, match }: MatchState) =>
  party ? `party/${party}` : `m/${match}`;

/** A party's own page. Its plain link leads into a lobby or a race if one is on. */
export const pagePath = (party: string) => `party/${party}?page`;

export const PartyPageLink = ({ match: { state } }: { match: Match }) =>
  state.party && hasCompany(state) ? (
    <a href={pagePath(state.party)}>{t("race.partyPage")}</a>
  ) : null;

export const InviteLink = ({ match }: { match: Match }) => (
  <ShareLink label={t("race.invite.link")} path={invitePath(match.state)} />
);
