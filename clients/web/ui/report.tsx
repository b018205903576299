// Reporting a person to the server's operator: one press to ask, and one to say why.

import { server } from "../net/connection";
import { isolate, t } from "../text/messages";
import { Button, IconButton } from "./button";
import { Dialog, showDialog, useCloseDialog } from "./dialog";
import { hasOwnId, Name } from "./names";
import { toast } from "./toast";

const REASONS = ["chat", "name", "cheating"] as const;

interface Reported {
  who: Who;
  /** Where they were met. A profile has no match, and so no chat. */
  match?: string;
}

function Reasons({ who, match }: Reported) {
  const close = useCloseDialog();
  async function report(reason: string) {
    await server.ask("report", { player: who.player, match, reason });
    close();
    toast(t("ui.report.sent"));
  }
  return (
    <Dialog title={t("ui.report.title")}>
      <Name who={who} />
      <p>{t(match ? "ui.report.withChat" : "ui.report.nameOnly")}</p>
      <div class="stack">
        {REASONS.filter((reason) => match || reason !== "chat").map((reason) => (
          <Button key={reason} onPress={() => report(reason)}>
            {t(`ui.report.for.${reason}`)}
          </Button>
        ))}
      </div>
    </Dialog>
  );
}

export const askToReport = (reported: Reported) => showDialog(<Reasons {...reported} />);

/** Nothing for oneself, or for the server's bots and ghosts. */
export function ReportButton({ who, match }: Reported) {
  if (who.player === server.player || !hasOwnId(who)) return null;
  return (
    <IconButton look="icon-only report" icon="report" onPress={() => askToReport({ who, match })}>
      {t("ui.report.of", { name: isolate(who.name) })}
    </IconButton>
  );
}
