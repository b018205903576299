// Says who can open a link to this server, and how to widen that.

import { rich, t } from "../text/messages";
import { publicLink } from "../ui/share";
import "./lobby.css";

const COMPUTER = /^(127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|(.*\.)?localhost)$/;
const PRIVATE_IPV4 =
  /^(10|192\.168|169\.254|172\.(1[6-9]|2\d|3[01])|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7]))(\.\d+)+$/;
const PRIVATE_NAME = /^\[f[cde]|^[^.:]+$|\.(local|lan|internal|home\.arpa)$/;

const code = (text: string) => (
  <code dir="ltr" translate={false}>
    {text}
  </code>
);

function advice(host: string) {
  const share = code("--share");
  if (COMPUTER.test(host))
    return rich("race.reach.computer", {
      share,
      make: code("make share"),
      host: code("--host 0.0.0.0"),
    });
  const isPrivate = PRIVATE_IPV4.test(host) || PRIVATE_NAME.test(host);
  return isPrivate ? rich("race.reach.network", { share }) : t("race.reach.anyone");
}

export const Reach = () => <p class="reach">{advice(new URL(publicLink("")).hostname)}</p>;
