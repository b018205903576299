// The dialog in which the options are set.

import { LANGUAGES } from "../text/language";
import { isolate, t } from "../text/messages";
import { Dialog, showDialog } from "./dialog";
import { type Choice, Field, Select, Toggle } from "./fields";
import { options, setOptions } from "./options";

const SWITCHES = ["sound", "autoplay", "markHome", "fourColours", "calm"] as const;
const THEMES = ["system", "light", "dark"] as const;

function inItsOwnWords(tag: string): Choice<string> {
  const name = new Intl.DisplayNames(tag, { type: "language" }).of(tag) ?? tag;
  return [tag, isolate(name.charAt(0).toLocaleUpperCase(tag) + name.slice(1))];
}

function OptionsDialog() {
  const chosen = options.value;
  return (
    <Dialog title={t("ui.options")}>
      <Field label={t("ui.options.language")}>
        <Select
          choices={[["", t("ui.theme.system")], ...LANGUAGES.map(inItsOwnWords)]}
          value={chosen.language}
          onChoose={(language) => setOptions({ language })}
        />
      </Field>
      <Field label={t("ui.options.theme")}>
        <Select<string>
          choices={THEMES.map((theme) => [theme, t(`ui.theme.${theme}`)])}
          value={chosen.theme}
          onChoose={(theme) => setOptions({ theme })}
        />
      </Field>
      {SWITCHES.map((name) => (
        <Field key={name} label={t(`ui.switch.${name}`)}>
          <Toggle value={chosen[name]} onChoose={(on) => setOptions({ [name]: on })} />
        </Field>
      ))}
    </Dialog>
  );
}

export const showOptions = () => showDialog(<OptionsDialog />);
