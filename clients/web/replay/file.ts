// Has the server verify or review a record file. It stores nothing of it.

import { BASE } from "../base/address";
import { t } from "../text/messages";
import { sentence } from "../text/sentences";

/** Post a file to `record/…`. Rejects with the server's reason, such as a line and its fault. */
async function post(path: string, file: Blob) {
  // Safari can't compress before 16.4.
  const packer = window.CompressionStream && new window.CompressionStream("gzip");
  const body = packer ? await new Response(file.stream().pipeThrough(packer)).blob() : file;
  const headers = {
    Accept: "application/json, */*",
    ...(packer && { "Content-Encoding": "gzip" }),
  };
  const request = { method: "POST", headers, body };
  const response = await fetch(new URL(`record/${path}`, BASE), request).catch(() => {
    throw new Error(t("replay.open.offline"));
  });
  if (response.ok) return response;
  const reason: Protocol.Sentence | null = await response.json().catch(() => null);
  const { status } = response;
  throw new Error(reason?.key ? sentence(reason) : t("replay.open.proxy", { status }));
}

/** The text of a sound record, as the server writes one. */
export const verifiedText = async (file: Blob) => (await post("verify", file)).text();

export async function reviewOfFile(text: string, player?: string): Promise<Protocol.RaceReview> {
  const query = player ? `?player=${encodeURIComponent(player)}` : "";
  return (await post(`review${query}`, new Blob([text]))).json();
}
