// Links and text to send to others: by the phone's own share sheet, by copying, or as a QR code.

import { useRef } from "preact/hooks";
import { BASE } from "../base/address";
import { useWork } from "../base/lifetime";
import { server } from "../net/connection";
import { type Phrase, t } from "../text/messages";
import { Button } from "./button";
import { toast } from "./toast";

/** The address at which others can reach a path. It follows the server's, as a tunnel changes it. */
export const publicLink = (path: string) => new URL(path, server.url ?? BASE).href;

interface CopyBoxProps {
  label: Phrase;
  text: string;
  /** The label of the button that copies. */
  action?: Phrase;
  /** What the share sheet gets. Leave it out for a secret. */
  shared?: ShareData;
}

export function CopyBox({ label, text, action = t("ui.copy"), shared }: CopyBoxProps) {
  const field = useRef<HTMLInputElement & HTMLTextAreaElement>(null);
  const select = () => field.current?.select();

  // A text of several lines gets the height that it needs at this width.
  useWork(
    (closed) => {
      const area = field.current as HTMLElement;
      function fit() {
        area.style.height = "";
        area.style.height = `${area.scrollHeight + area.offsetHeight - area.clientHeight}px`;
      }
      if (!shared?.text) return;
      fit();
      addEventListener("resize", fit, { signal: closed });
    },
    [text],
  );

  async function copy() {
    select();
    // Plain HTTP has no clipboard API.
    const written = await navigator.clipboard?.writeText(text).then(
      () => true,
      () => false,
    );
    toast(written || document.execCommand("copy") ? t("ui.copied") : t("ui.copyByHand"));
  }

  // Closing the sheet is no failure. If it could not open, copying is the next best.
  const share = () =>
    navigator.share(shared).catch(({ name }) => (name === "AbortError" ? undefined : copy()));

  const common = { ref: field, value: text, readOnly: true, "aria-label": label, onFocus: select };
  return (
    <div class="row copy-box">
      {shared?.text ? (
        <textarea {...common} dir="auto" rows={1} />
      ) : (
        <input {...common} dir="ltr" />
      )}
      <div class="row">
        {shared && "share" in navigator && (
          <Button icon="share" onPress={share}>
            {t("ui.share")}
          </Button>
        )}
        <Button icon="link" onPress={copy}>
          {action}
        </Button>
      </div>
    </div>
  );
}

export function ShareLink({ label, path }: { label: Phrase; path: string }) {
  const url = publicLink(path);
  return <CopyBox label={label} text={url} action={t("ui.copyLink")} shared={{ url }} />;
}

export const QrCode = ({ path }: { path: string }) => (
  <img
    class="qr"
    src={`qr.svg?text=${encodeURIComponent(publicLink(path))}`}
    alt={t("ui.qrCode")}
  />
);
