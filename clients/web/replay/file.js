// Has the server verify or review a record file. It stores nothing of it.

import { BASE } from "../base/address.js";

/**
 * Post a file to `record/…`. Rejects with the server's reason, such as a line and its fault.
 * @type {(path: string, file: Blob) => Promise<Response>}
 */
async function post(path, file) {
  // Safari can't compress before 16.4.
  const packed =
    window.CompressionStream && file.stream().pipeThrough(new CompressionStream("gzip"));
  const body = packed ? await new Response(packed).blob() : file;
  const request = { method: "POST", headers: packed && { "Content-Encoding": "gzip" }, body };
  const response = await fetch(new URL(`record/${path}`, BASE), request).catch(() => {
    throw new Error("the server checks each record, and it can't be reached");
  });
  if (response.ok) return response;
  const isOurs = response.headers.get("Content-Type")?.startsWith("text/plain");
  throw new Error(
    isOurs ? (await response.text()).trim() : `a proxy refused the file (HTTP ${response.status})`,
  );
}

/**
 * The text of a sound record, as the server writes one.
 * @param {Blob} file
 */
export const verifiedText = async (file) => (await post("verify", file)).text();

/** @type {(text: string, player?: string) => Promise<Protocol.RaceReview>} */
export async function reviewOfFile(text, player) {
  const query = player ? `?player=${encodeURIComponent(player)}` : "";
  return (await post(`review${query}`, new Blob([text]))).json();
}
