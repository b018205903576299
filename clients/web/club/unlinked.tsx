// Tells a browser that its profile was taken from it elsewhere, even while it was closed.

import { useWork } from "../base/lifetime";
import { recall, remember } from "../base/storage";
import { server } from "../net/connection";
import { askedIn } from "../net/recognition";
import { isolate, t } from "../text/messages";
import { Button } from "../ui/button";

/** Who this browser last was. All its tabs share that. */
interface Known {
  token: string;
  player: string;
  name: string;
}

/** The player whom this tab last chose to leave, until the browser is that player again. */
let left: string | null = null;

function notePlayer() {
  const { player, name } = server;
  if (!player) return;
  const [last, token] = [recall<Known | null>("player", null), recall("token", "")];
  const wasTaken = last?.token === token && last.player !== player && !askedIn(last.player);
  if (wasTaken) {
    remember("unlinkedFrom", last.player);
    remember("unlinked", last.name);
  }
  remember("player", { token, player, name });
}

/** Run a request by which this browser chooses to become another player. That is no news to it. */
export async function changePlayer(request: () => Promise<unknown>) {
  const former = server.player;
  remember("player", null);
  try {
    await request();
    left = former;
    remember("unlinked", null);
  } catch (error) {
    notePlayer();
    throw error;
  }
}

/** Shows over any page until it is dismissed. */
export function Unlinked() {
  useWork(notePlayer, [server.player, server.name]);
  useWork(() => {
    if (server.player === left) left = null;
  }, [server.player]);
  const name = recall("unlinked", "");
  // Another tab raises a false alarm if the server's push reaches it before this tab's storage does.
  const isFalseAlarm = !!name && recall("unlinkedFrom", "") === left;
  useWork(() => isFalseAlarm && remember("unlinked", null), [isFalseAlarm]);
  if (!name || isFalseAlarm) return null;
  return (
    <aside class="panel refused" aria-label={t("club.unlinked")}>
      <h2>{t("club.unlinked")}</h2>
      <p role="alert">{t("club.unlinked.text", { name: isolate(name) })}</p>
      <Button look="primary" onPress={() => remember("unlinked", null)}>
        {t("club.unlinked.dismiss")}
      </Button>
    </aside>
  );
}
