// Choosing how strong a bot is. The choice is remembered.

import { recall, remember } from "../base/storage";
import { t } from "../text/messages";
import { type Choice, Select } from "../ui/fields";

const LEVELS = [1, 2, 3, 4, 5];

export const botLevel = () => recall("botLevel", 2);

export const BotLevel = () => (
  <Select
    aria-label={t("race.bot.levels")}
    choices={LEVELS.map((x): Choice<number> => [x, t("race.bot.level", { level: `${x}` })])}
    value={botLevel()}
    onChoose={(level) => remember("botLevel", level)}
  />
);
