// Has the server verify or review a record file. It stores nothing of it.

import { BASE } from "../base/address";
import { t } from "../text/messages";

/** Post a file to `record/…`. Rejects with the server's reason, such as a line and its fault. */
async function post(path: string, file: Blob) {
  // Safari can't compress before 16.4.
  const packer = window.CompressionStream && new window.CompressionStream("gzip");
  const body = packer ? await new Response(file.stream().pipeThrough(packer)).blob() : file;
  const request = { method: "POST", headers: packer && { "Content-Encoding": "gzip" }, body };
  const response = await fetch(new URL(`record/${path}`, BASE), request).catch(() => {
    throw new Error(t("replay.open.offline"));
  });
  if (response.ok) return response;
  const isOurs = response.headers.get("Content-Type")?.startsWith("text/plain");
  const { status } = response;
  throw new Error(isOurs ? (await response.text()).trim() : t("replay.open.proxy", { status }));
}

/** The text of a sound record, as the server writes one. */
export const verifiedText = async (file: Blob) => (await post("verify", file)).text();

export async function reviewOfFile(text: string, player?: string): Promise<Protocol.RaceReview> {
  const query = player ? `?player=${encodeURIComponent(player)}` : "";
  return (await post(`review${query}`, new Blob([text]))).json();
}
