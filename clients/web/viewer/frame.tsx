// The screen that watching and replaying share: boards, with a panel beside them.

import type { ComponentChildren } from "preact";
import { type Phrase, t } from "../text/messages";
import { Button, IconButton } from "../ui/button";
import { Brand, CommonTools, useTitle } from "../ui/page";
import type { BoardChoice } from "./choice";
import { ROOMY_ROWS } from "./ranking";
import "./viewer.css";

interface ControlsProps {
  choice: BoardChoice;
  /** How many players there are. */
  total: number;
}

function Pager({ choice, total }: ControlsProps) {
  const pages = Math.ceil(total / choice.pageSize);
  const turn = (by: number) => () =>
    choice.turnTo(((choice.page + by + pages) % pages) * choice.pageSize);
  if (pages < 2) return null;
  return (
    <div class="row tight joined">
      <IconButton icon="back" look="icon-only repeatable" onPress={turn(-1)}>
        {t("viewer.previous")}
      </IconButton>
      <span>{t("viewer.page", { page: choice.page + 1, pages })}</span>
      <IconButton icon="forward" look="icon-only repeatable" onPress={turn(1)}>
        {t("viewer.next")}
      </IconButton>
    </div>
  );
}

const Controls = ({ choice, total }: ControlsProps) => (
  <div class="row joined controls">
    {choice.showsPage ? (
      <Pager choice={choice} total={total} />
    ) : (
      <Button icon="grid" title={t("viewer.all")} onPress={() => choice.enlarge(null)}>
        {t("viewer.all")}
      </Button>
    )}
    <Button
      icon="podium"
      title={t("viewer.follow")}
      aria-pressed={choice.following}
      onPress={() => choice.follow(!choice.following)}
    >
      {t("viewer.follow")}
    </Button>
  </div>
);

interface FrameProps extends ControlsProps {
  title: Phrase;
  /** Beside the title. */
  status?: ComponentChildren;
  boards: ComponentChildren;
  footer?: ComponentChildren;
  /** The panel. */
  children: ComponentChildren;
}

export function ViewerFrame({ title, status, boards, footer, children, ...field }: FrameProps) {
  useTitle(title);
  return (
    <main class={`viewer felt ${field.total > ROOMY_ROWS ? "large-field" : ""}`}>
      <div class="screen">
        <div class={`viewer-head ${status ? "with-status" : ""}`}>
          <Brand />
          <h1>{title}</h1>
          {status && <div class="row joined race-status">{status}</div>}
          {field.total > 1 && <Controls {...field} />}
          <div class="row tight joined">
            <CommonTools />
          </div>
        </div>
        {boards}
        {footer}
      </div>
      <div class="side panel">{children}</div>
    </main>
  );
}
