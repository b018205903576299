// The links to a broadcast, folded away until a host asks for them.

import { useSignal } from "@preact/signals";
import { useOpened } from "../base/lifetime";
import { server } from "../net/connection";
import { language } from "../text/language";
import { t } from "../text/messages";
import { explain } from "../text/sentences";
import { Button } from "./button";
import { options } from "./options";
import { Fold } from "./panels";
import { ShareLink } from "./share";
import { toast } from "./toast";

function Links({ path }: { path: string }) {
  // OBS is another browser, which knows nothing of this one's language.
  const { tag } = language.value;
  const lang = tag === "en" && !options.value.language ? [] : [`lang=${tag}`];
  const link = (...query: string[]) => `${path}/overlay?${query.join("&")}`.replace(/\?$/, "");
  return (
    <div class="stack">
      <p class="muted">{t("ui.overlay.clear")}</p>
      <ShareLink label={t("ui.overlay.clear.link")} path={link(...lang)} />
      <p class="muted">{t("ui.overlay.big")}</p>
      <ShareLink label={t("ui.overlay.big.link")} path={link("full", ...lang)} />
    </div>
  );
}

interface OverlayLinksProps {
  kind: "party" | "t";
  /** The party's or the tournament's own. */
  code: string;
}

/** The links have a code of their own, which is no invite. */
function LinksWithCode({ kind, code: party }: OverlayLinksProps) {
  const { value: first, error } = useOpened(() => server.ask("overlay", { party }), [party]);
  const renewed = useSignal<string | null>(null);
  async function renew() {
    renewed.value = (await server.ask("overlay", { party, renew: true })).code;
    toast(t("ui.overlay.renewed"));
  }
  if (!first) return <p class="problem">{!!error && explain(error)}</p>;
  return (
    <>
      <Links path={`${kind}/${renewed.value ?? first.code}`} />
      <Button onPress={renew}>{t("ui.overlay.renew")}</Button>
    </>
  );
}

export const OverlayLinks = (props: OverlayLinksProps) => (
  <Fold title={t("ui.overlay")}>
    <LinksWithCode {...props} />
  </Fold>
);
