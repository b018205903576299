// A request that did not succeed.

import { t } from "../text/messages";
import { sentence } from "../text/sentences";

export class Refusal extends Error {
  constructor(readonly frame: RefusalFrame) {
    super(sentence({ ...frame, text: frame.message }));
  }

  /** Whether the request should be sent again unchanged. */
  get passing() {
    // The next report is minutes away, which is too long to wait without a word.
    if (this.frame.key === "too_many_reports") return false;
    return ["offline", "unavailable", "rate_limited"].includes(this.frame.code);
  }
}

/** The client's own refusal, for a request that could not be sent or was never answered. */
export const offline = (message = t("net.offline")) =>
  new Refusal({ type: "error", code: "offline", key: "offline", values: {}, message });

export const isPassing = (error: unknown): error is Refusal =>
  error instanceof Refusal && error.passing;
