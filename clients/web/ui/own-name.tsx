// The field and the dialog in which a player chooses a name.

import { signal } from "@preact/signals";
import { useWork } from "../base/lifetime";
import { recall, remember } from "../base/storage";
import { server } from "../net/connection";
import { t } from "../text/messages";
import { Button, Form } from "./button";
import { Dialog, showDialog, useCloseDialog } from "./dialog";
import { cutBetweenCharacters, Field } from "./fields";
import { toastError } from "./toast";

const LONGEST = 24;

/** Null until something is typed. An untouched field follows the name, and never writes it back. */
const typed = signal<string | null>(null);

export const hasChosenName = () => recall("named", false);

/** Tell the server what was typed in the `NameField`, if anything, and don't ask for it again. */
export async function saveName() {
  const draft = typed.value;
  const name = draft?.trim();
  if (name && name !== server.name) await server.rename(name);
  if (typed.value === draft) typed.value = null;
  remember("named", true);
}

/** Call `saveName` before acting under the name. `eager` also does so when the field is left. */
export function NameField({ eager }: { eager?: boolean }) {
  useWork((closed) => closed.addEventListener("abort", () => type(null)), []);
  function type(text: string | null) {
    typed.value = text;
  }
  return (
    <Field label={t("ui.name")}>
      <input
        dir="auto"
        value={typed.value ?? server.name}
        maxLength={LONGEST}
        autocomplete={"nickname" as "name"}
        onBeforeInput={cutBetweenCharacters}
        onInput={({ currentTarget }) => type(currentTarget.value)}
        onChange={() => eager && saveName().catch(toastError)}
        // Typing replaces the name, which is most often one that we made up.
        onFocus={({ currentTarget }) => currentTarget.select()}
      />
    </Field>
  );
}

function NameDialog({ renamed }: { renamed?: () => unknown }) {
  const close = useCloseDialog();
  async function save() {
    await saveName();
    close();
    await renamed?.();
  }
  return (
    <Dialog title={t("ui.name.change")}>
      <Form onSubmit={save}>
        <NameField />
        <Button look="primary">{t("ui.save")}</Button>
      </Form>
    </Dialog>
  );
}

export const askName = (renamed?: () => unknown) => showDialog(<NameDialog renamed={renamed} />);
