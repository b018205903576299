// Buttons and forms. What their action throws becomes a toast, so a refusal never breaks a page.

import { useSignal } from "@preact/signals";
import type { ButtonHTMLAttributes, ComponentChildren } from "preact";
import type { Phrase } from "../text/messages";
import { Icon, type IconName } from "./icon";
import { toastError } from "./toast";

/** Runs actions one at a time: a second press does nothing while the first is at work. */
function useAction() {
  const busy = useSignal(false);
  async function run(action: () => unknown) {
    if (busy.value) return;
    try {
      const outcome = action();
      busy.value = outcome instanceof Promise;
      if (busy.value) await outcome;
    } catch (error) {
      toastError(error);
    }
    busy.value = false;
  }
  return { busy, run };
}

interface Look {
  /** Classes: `primary`, `quiet`, `chip`, `large`, `grow`. */
  look?: string;
  icon?: IconName;
  children: Phrase;
}

type ButtonProps = Look &
  Omit<ButtonHTMLAttributes<HTMLButtonElement>, "children" | "icon" | "disabled"> & {
    /** Without it, the button submits its `Form`. */
    onPress?: () => unknown;
    /** It is dimmed and does nothing, but keeps the focus. */
    disabled?: boolean;
  };

export function Button({ look = "", icon, onPress, disabled, children, ...rest }: ButtonProps) {
  const { busy, run } = useAction();
  function press(event: MouseEvent) {
    if (disabled) event.preventDefault();
    else if (onPress) run(onPress);
  }
  return (
    <button
      type={onPress ? "button" : "submit"}
      class={`button ${look}`}
      aria-busy={busy}
      aria-disabled={disabled}
      onClick={press}
      {...rest}
    >
      {icon && <Icon name={icon} />}
      <span>{children}</span>
    </button>
  );
}

/** Its label is for screen readers and the tooltip. */
export const IconButton = (props: ButtonProps & { icon: IconName }) => (
  <Button look="icon-only" title={props.children} {...props} />
);

export const LinkButton = ({ href, look = "", icon, children }: Look & { href: string }) => (
  <a class={`button ${look}`} href={href}>
    {icon && <Icon name={icon} />}
    <span>{children}</span>
  </a>
);

interface FormProps {
  look?: string;
  onSubmit: () => unknown;
  children: ComponentChildren;
}

export function Form({ look = "stack", onSubmit, children }: FormProps) {
  const { busy, run } = useAction();
  function submit(event: Event) {
    event.preventDefault();
    run(onSubmit);
  }
  return (
    <form class={look} aria-busy={busy} onSubmit={submit}>
      {children}
    </form>
  );
}
