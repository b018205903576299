// /daily: today's deal and its board. `?day=` is an earlier one.

import { usePolled } from "../base/lifetime";
import { MINUTE } from "../base/timers";
import { server } from "../net/connection";
import { useReply } from "../net/replies";
import { raceAtOnce } from "../play/new-race";
import { clock, dayName, duration, facts } from "../text/format";
import { isolate, t } from "../text/messages";
import { sentence } from "../text/sentences";
import { Button, Form, LinkButton } from "../ui/button";
import { CardRow } from "../ui/card-row";
import { hasChosenName, NameField, saveName } from "../ui/own-name";
import { Page, Unready } from "../ui/page";
import { Panel } from "../ui/panels";
import type { Visit } from "../ui/router";
import { CopyBox, publicLink } from "../ui/share";
import { AttemptTable, BackToAttempt, ownPlace } from "./attempts";
import { OwnReview } from "./own-review";
import { Paged, usePaging, withOwnRow } from "./paging";

type Daily = Reply<"daily">;
type Score = Pick<Protocol.AttemptRow, "time" | "home" | "moves" | "penalty">;

const [PLAYERS_A_PAGE, DAYS_A_PAGE] = [20, 7];

const inWords = ({ time, home, moves, penalty = 0 }: Score) =>
  time === null
    ? t("club.daily.score.cards", { home, moves })
    : t("club.daily.score.win", { time: clock(time + penalty), moves });

function OwnResult({ daily }: { daily: Daily }) {
  const { you, rows, played, attempt, total, day, today } = daily;
  if (attempt) return <p>{t("club.attempt.unfinished")}</p>;
  if (!you && played) return <p>{t("club.daily.tooFast")}</p>;
  if (!you) return day === today ? <p>{t("club.daily.rules")}</p> : null;
  // The race's page hands over the attempt that has just ended.
  const latest: Score | undefined = history.state?.attempt;
  return (
    <>
      <p>{t("club.daily.placed", { ...ownPlace(you, rows, total), score: inWords(you) })}</p>
      {latest && inWords(latest) !== inWords(you) && (
        <p>{t("club.daily.practised", { score: inWords(latest) })}</p>
      )}
    </>
  );
}

function WaysToPlay({ daily }: { daily: Daily }) {
  const { day, today, attempt, played, seed, total } = daily;
  async function play() {
    await saveName();
    await raceAtOnce({ daily: true });
  }
  if (attempt)
    return (
      <div class="row">
        <BackToAttempt match={attempt} />
      </div>
    );
  if (day === today)
    return (
      <Form look="row start" onSubmit={play}>
        {!hasChosenName() && <NameField />}
        <Button look={played ? "large" : "primary large"}>
          {t(played ? "club.daily.again" : "club.daily.play")}
        </Button>
      </Form>
    );
  return (
    <div class="row">
      {seed && total > 0 && (
        <Button look="primary large" onPress={() => raceAtOnce({ day })}>
          {t("club.daily.raceBest")}
        </Button>
      )}
      {seed && (
        <LinkButton href={`play?seed=${encodeURIComponent(seed)}`} look="large">
          {t("ui.playAlone")}
        </LinkButton>
      )}
      <LinkButton href="daily" look="large">
        {t("club.daily.today")}
      </LinkButton>
    </div>
  );
}

function NextChange({ daily: { day, today, ends_at, opens_at } }: { daily: Daily }) {
  const at = day === today ? ends_at : opens_at;
  const minutes = usePolled(1000, () => Math.max(1, Math.ceil((at - server.now()) / MINUTE)), [at]);
  const wait = duration(minutes * MINUTE);
  return <small>{t(day === today ? "club.daily.nextDeal" : "club.daily.opens", { wait })}</small>;
}

function Board({ daily }: { daily: Daily }) {
  const { total, day, today, open } = daily;
  if (!total)
    return <p class="empty">{t(day === today ? "club.daily.beFirst" : "club.daily.nobody")}</p>;
  const [label, rows] = [t("club.daily.board.label"), withOwnRow(daily)];
  return <AttemptTable label={label} rows={rows} order={daily.order} replays={open} />;
}

function Archive() {
  const paging = usePaging(DAYS_A_PAGE);
  const { value: archive, asked } = useReply("archive", paging.fields);
  if (!archive) return null;
  return (
    <Panel title={t("club.daily.archive")}>
      {!archive.total && <p class="muted">{t("club.daily.archive.empty")}</p>}
      {archive.total > 0 && (
        <Paged paging={paging} asked={asked} total={archive.total}>
          <ul class="lines">
            {archive.days.map(({ day, total, best }) => (
              <li key={day}>
                <div class="grow two-lines">
                  <a href={`daily?day=${day}`}>{dayName(day)}</a>
                  <p class="muted">
                    {facts(
                      t("club.daily.players", { total }),
                      best &&
                        t("club.daily.best", { name: isolate(best.name), score: inWords(best) }),
                    )}
                  </p>
                </div>
              </li>
            ))}
          </ul>
        </Paged>
      )}
    </Panel>
  );
}

function shareLine({ day, total }: Protocol.Replies["daily"], you: Protocol.AttemptRow) {
  const { home, moves, place, streak, time, penalty = 0 } = you;
  const facts = { day: isolate(day), moves, place, total };
  const line =
    time === null
      ? t("club.daily.line.cards", { ...facts, home })
      : t("club.daily.line.won", { ...facts, time: clock(time + penalty) });
  return streak && streak > 1 ? t("club.daily.line.streak", { line, streak }) : line;
}

export function DailyPage({ query }: Visit) {
  const paging = usePaging(PLAYERS_A_PAGE);
  const fields = { day: query.get("day"), ...paging.fields };
  const { value: daily, asked, error } = useReply("daily", fields);
  if (!daily) return <Unready error={error} />;
  const { day, today, streak, total } = daily;
  const text =
    daily.share &&
    daily.you &&
    [shareLine(daily, daily.you), ...daily.picture, publicLink("daily")].join("\n");
  return (
    <Page title={t("club.daily")} look="daily">
      <section class="hero felt">
        <div class="stack">
          <h1>
            <small>
              {t("club.daily")}{" "}
              {streak > 1 && <span class="chip streak">{t("club.daily.streak", { streak })}</span>}
            </small>
            {dayName(day)}
          </h1>
          <OwnResult daily={daily} />
          <WaysToPlay daily={daily} />
          {!daily.open && <NextChange daily={daily} />}
        </div>
        <CardRow look="fan" cards={["??", "??", "QH"]} />
      </section>
      <div class="columns">
        <Panel title={t(day === today ? "club.daily.board.today" : "club.daily.board.past")}>
          <Paged paging={paging} asked={asked} total={total}>
            <Board daily={daily} />
          </Paged>
          <p class="muted">{sentence(daily.trust)}</p>
        </Panel>
        <div class="stack">
          {daily.own_match && (
            <Panel title={t("club.review")}>
              {daily.open ? (
                <LinkButton href={`m/${daily.own_match}?review`}>
                  {t("club.review.open")}
                </LinkButton>
              ) : (
                <OwnReview match={daily.own_match} />
              )}
            </Panel>
          )}
          {text && (
            <Panel title={t("club.daily.share")}>
              <CopyBox label={t("club.daily.share.label")} text={text} shared={{ text }} />
            </Panel>
          )}
          <Archive />
        </div>
      </div>
    </Page>
  );
}
