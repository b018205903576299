// Says who can open the lobby's link, and how to widen that.

import { h } from "../legacy/dom.js";
import { followingAddress, publicLink } from "../legacy/share.js";

const COMPUTER = /^(127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|(.*\.)?localhost)$/;
const PRIVATE_IPV4 =
  /^(10|192\.168|169\.254|172\.(1[6-9]|2\d|3[01])|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7]))(\.\d+)+$/;
const PRIVATE_NAME = /^\[f[cde]|^[^.:]+$|\.(local|lan|internal|home\.arpa)$/;

/** @param {string} text */
const code = (text) => h("code", "", text);

/** @param {string} host */
function advice(host) {
  const share = [" For friends anywhere, start the server with ", code("--share")];
  if (COMPUTER.test(host)) {
    const network = [
      " (",
      code("make share"),
      "); for your network, with ",
      code("--host 0.0.0.0"),
    ];
    return [h("strong", "", "Only this computer can open this link."), ...share, ...network, "."];
  }
  if (PRIVATE_IPV4.test(host) || PRIVATE_NAME.test(host))
    return [h("strong", "", "Only people on this network can open this link."), ...share, "."];
  return ["Anyone with this link can open it."];
}

export const reachNotice = () =>
  followingAddress(() => h("p", "reach", ...advice(new URL(publicLink("")).hostname)));
