// A race's settings: as fields for whoever may change them, and in words for everyone else.

import { CARDS_IN_GAME } from "../rules/cards";
import { duration, facts } from "../text/format";
import { type Phrase, t } from "../text/messages";
import { type Choice, Field, Select, Toggle } from "../ui/fields";
import "./lobby.css";

type Settings = Protocol.Settings;
export type SettingName = keyof Settings;
type Value<N extends SettingName> = Exclude<Settings[N], undefined>;

const RANKED_DELAY = 60;

interface Setting<T> {
  /** Null for a switch. */
  usual: T[] | null;
  word: (value: T) => Phrase;
  /** Which values a ranked race allows, if not all. */
  ranked?: (value: T) => boolean;
}

const lasting = (seconds: number) => (seconds ? duration(seconds * 1000) : t("race.value.none"));
const SWITCH = { usual: null, word: (on: boolean) => t(on ? "race.value.yes" : "race.value.no") };

/** In the order in which they are shown. */
const SETTINGS: { [N in SettingName]: Setting<Value<N>> } = {
  goal: {
    usual: [CARDS_IN_GAME, 52, 26],
    word: (goal) => t(goal < CARDS_IN_GAME ? "race.value.sprint" : "race.value.allCards", { goal }),
  },
  teams: {
    usual: [null, 2, 3, 4, 5, 6, 7, 8],
    word: (count) => (count ? t("race.value.teams", { count }) : t("race.value.none")),
  },
  ranked: SWITCH,
  rank_by: {
    usual: ["time", "moves"],
    word: (rule) => t(`race.value.rankBy.${rule}`),
    ranked: (rule) => rule === "time",
  },
  time_limit: { usual: [300, 600, 1200, 1800, 3600], word: lasting },
  grace: {
    usual: [null, 30, 60, 180],
    word: (seconds) => (seconds === null ? t("race.value.playOn") : duration(seconds * 1000)),
  },
  undo: {
    usual: ["free", "safe", "off"],
    word: (rule) => t(`race.value.undo.${rule}`),
    ranked: (rule) => rule === "safe",
  },
  countdown: { usual: [0, 3, 5, 10, 30], word: lasting },
  spectator_delay: {
    usual: [0, 10, 30, 60, 120],
    word: lasting,
    ranked: (seconds) => seconds >= RANKED_DELAY,
  },
  public: SWITCH,
};

export const ALL_SETTINGS = Object.keys(SETTINGS) as SettingName[];

const settingLabel = (name: SettingName) => t(`race.setting.${name}`);

/** The server leaves `teams` out when there are none. */
const valueIn = <N extends SettingName>(settings: Partial<Settings>, name: N) =>
  (settings[name] ?? null) as Value<N>;

interface FieldsProps {
  settings: Partial<Settings>;
  onChange: (change: Partial<Settings>) => unknown;
}

function SettingField<N extends SettingName>(props: FieldsProps & { name: N }) {
  const { name, settings, onChange } = props;
  const { usual, word, ranked }: Setting<Value<N>> = SETTINGS[name];
  const value = valueIn(settings, name);
  const choose = (chosen: unknown) => onChange({ [name]: chosen });
  const allowed = usual?.filter((each) => !settings.ranked || !ranked || ranked(each));
  // Other clients can set values that our list lacks.
  const choices =
    allowed && [...new Set([...allowed, value])].map((x): Choice<Value<N>> => [x, word(x)]);
  return (
    <Field label={settingLabel(name)}>
      {choices ? (
        <Select choices={choices} value={value} onChoose={choose} />
      ) : (
        <Toggle value={!!value} onChoose={choose} />
      )}
    </Field>
  );
}

export const SettingFields = ({ only, ...rest }: FieldsProps & { only: SettingName[] }) => (
  <div class="settings">
    {only.map((name) => (
      <SettingField key={name} name={name} {...rest} />
    ))}
  </div>
);

const settingInWords = <N extends SettingName>(settings: Settings, name: N) =>
  SETTINGS[name].word(valueIn(settings, name));

export const SettingList = ({ settings }: { settings: Settings }) => (
  <dl class="settings">
    {ALL_SETTINGS.map((name) => (
      <div key={name} class="field">
        <dt class="muted">{settingLabel(name)}</dt>
        <dd>{settingInWords(settings, name)}</dd>
      </div>
    ))}
  </dl>
);

/** What a player should know before getting ready, on one line. */
export const terms = ({ goal, rank_by, ranked, teams, undo }: Settings) =>
  facts(
    t(goal < CARDS_IN_GAME ? "race.terms.sprint" : "race.value.allCards", { goal }),
    rank_by === "moves" && t("race.value.rankBy.moves"),
    !!teams && t("race.value.teams", { count: teams }),
    ranked && t("race.setting.ranked"),
    undo !== "free" && t(`race.terms.undo.${undo}`),
  );

export function aboutDeal({ seed_chosen, proven, origin }: MatchState) {
  if (origin.kind === "ghost") return t("race.deal.earlier");
  const proof = proven === null ? "unknown" : proven ? "winnable" : "impossible";
  return t(seed_chosen ? "race.deal.chosen" : "race.deal.secret", { proof: proof as Phrase });
}
