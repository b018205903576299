// The server names its bots after animals, in English. A page shows them in its own language.

import { t } from "./messages";
import { sentence } from "./sentences";

const BOT_NAME = /^(Snail|Tortoise|Hare|Fox|Cheetah)( \d+)?$/;

/** The name to show for a player. A person who is called Fox keeps that name. */
export function shownName({ player, name }: Pick<Who, "player" | "name">) {
  const [, animal, number = ""] = (player.startsWith("bot-") && BOT_NAME.exec(name)) || [];
  return animal ? t("text.bot", { animal }) + number : name;
}

/** An outcome's headline names its winners, in their order. */
export function headlineOf({ headline, winners }: Pick<Protocol.Outcome, "headline" | "winners">) {
  const shown = (name: string, index: number) => shownName({ player: winners[index] ?? "", name });
  const values = { ...headline.values };
  if (typeof values.name === "string") values.name = shown(values.name, 0);
  if (Array.isArray(values.names)) values.names = values.names.map(shown);
  return sentence({ ...headline, values });
}
