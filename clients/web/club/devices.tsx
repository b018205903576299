// The panels of one's own profile: the devices, the recovery key, and erasing it all.

import { server } from "../net/connection";
import { useReply } from "../net/replies";
import { dateAndTime, facts } from "../text/format";
import { isolate, t } from "../text/messages";
import { Button } from "../ui/button";
import { askFirst, Dialog, showDialog } from "../ui/dialog";
import { idMark } from "../ui/names";
import { Panel } from "../ui/panels";
import { CopyBox } from "../ui/share";
import { toast } from "../ui/toast";
import { changePlayer } from "./unlinked";

type DeviceList = Reply<"devices">;

function deviceName({ label, linked_at }: Protocol.Device) {
  if (label) return isolate(label);
  return t(linked_at ? "club.device.linked" : "club.device.first");
}

function askToUnlink(device: Protocol.Device, { former_name: former }: DeviceList) {
  const fields = { device: device.device, player: server.player };
  const agree = t("club.unlink");
  if (!device.current)
    return askFirst({
      title: t("club.unlink.other", {
        device: deviceName(device),
        mark: isolate(idMark(device.device)),
      }),
      text: t("club.unlink.other.text"),
      agree,
      action: () => server.ask("unlink", fields).then(() => toast(t("club.unlink.done"))),
    });
  const name = isolate(server.name);
  askFirst({
    title: t("club.unlink.own"),
    text: former
      ? t("club.unlink.own.toNamed", { name, former: isolate(former) })
      : t(former === null ? "club.unlink.own.toNew" : "club.unlink.own.toFormer", { name }),
    agree,
    action: () => changePlayer(() => server.ask("unlink", fields)),
  });
}

function DeviceLine({ device, list }: { device: Protocol.Device; list: DeviceList }) {
  const { current, away, linked_at: linkedAt } = device;
  return (
    <li>
      <div class="grow two-lines">
        {deviceName(device)}{" "}
        <span class="mark" dir="ltr" translate={false}>
          {idMark(device.device)}
        </span>
        <p class="muted">
          {facts(
            current && t("club.device.current"),
            away && t("club.device.away"),
            linkedAt !== null && t("club.device.linkedAt", { at: dateAndTime(linkedAt) }),
          )}
        </p>
      </div>
      {list.devices.length > 1 && (
        <Button onPress={() => askToUnlink(device, list)}>
          {t(current && list.former_name ? "club.unlink.undo" : "club.unlink")}
        </Button>
      )}
    </li>
  );
}

async function showNewKey() {
  const { key } = await server.ask("recovery_key", {});
  showDialog(
    <Dialog title={t("club.key.title")}>
      <p>{t("club.key.keepSafe")}</p>
      <CopyBox label={t("club.key")} text={key} />
      <p class="muted">{t("club.key.use")}</p>
    </Dialog>,
  );
}

/** It asks the server, not the page: another device may have made a key a moment ago. */
async function makeKey() {
  const { recovery_key_at: madeAt } = await server.ask("devices", {});
  if (madeAt === null) return showNewKey();
  askFirst({
    title: t("club.key.replace.title"),
    text: t("club.key.replace.text", { at: dateAndTime(madeAt) }),
    agree: t("club.key.replace.agree"),
    action: showNewKey,
  });
}

export function Devices() {
  const { value: list } = useReply("devices", {});
  if (!list) return null;
  const madeAt = list.recovery_key_at;
  return (
    <Panel title={t("club.devices")}>
      <ul class="lines">
        {list.devices.map((device) => (
          <DeviceLine key={device.device} device={device} list={list} />
        ))}
      </ul>
      <p class="muted">
        {madeAt ? t("club.key.madeAt", { at: dateAndTime(madeAt) }) : t("club.key.about")}
      </p>
      <Button onPress={makeKey}>{t(madeAt ? "club.key.replace" : "club.key.make")}</Button>
    </Panel>
  );
}

function askToErase() {
  const { player } = server;
  askFirst({
    title: t("club.erase.title", { name: isolate(server.name) }),
    text: t("club.erase.text"),
    agree: t("club.erase.agree"),
    action: () => changePlayer(() => server.ask("erase", { player })),
  });
}

export const Erasing = () => (
  <Panel title={t("club.erase.panel")}>
    <p class="muted">{t("club.erase.about")}</p>
    <Button onPress={askToErase}>{t("club.erase")}</Button>
  </Panel>
);
