// Today's daily deal, ranked among a party's members.

import { AttemptTable } from "../club/attempts";
import { useReply } from "../net/replies";
import { t } from "../text/messages";
import { LinkButton } from "../ui/button";
import { Panel } from "../ui/panels";

export function MembersDaily({ party }: { party: string }) {
  const { value: daily } = useReply("party_daily", { party });
  if (!daily) return null;
  const { rows, played } = daily;
  return (
    <Panel title={t("party.daily")} look="members-daily">
      {rows.length > 0 ? (
        <AttemptTable label={t("party.daily")} rows={rows} order={daily.order} />
      ) : (
        <p class="muted">{t("party.daily.nobody")}</p>
      )}
      <LinkButton href="daily">{t(played ? "party.daily.board" : "club.daily.play")}</LinkButton>
    </Panel>
  );
}
