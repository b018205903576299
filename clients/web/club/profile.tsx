// /profile is one's own, and /p/PLAYER anyone's.

import { server } from "../net/connection";
import { useReply } from "../net/replies";
import { CARDS_IN_GAME } from "../rules/cards";
import { clock, ordinal } from "../text/format";
import { isolate, rich, t } from "../text/messages";
import { Button } from "../ui/button";
import { idMark } from "../ui/names";
import { askName } from "../ui/own-name";
import { Page, Unready } from "../ui/page";
import { Panel } from "../ui/panels";
import { askToReport } from "../ui/report";
import type { Visit } from "../ui/router";
import { Devices, Erasing } from "./devices";
import { History } from "./history";
import { linkDevices } from "./linking";
import { ProfileLink, ratingText } from "./scores";
import { RatingChart, Trend } from "./trends";

type Profile = Reply<"profile">;

function ratingFigure({ rating, provisional, place }: Profile) {
  if (rating === null) return rich("club.career.unrated");
  const shown = ratingText(rating, provisional);
  if (provisional) return rich("club.career.provisional", { rating: shown });
  if (place === null) return rich("club.career.rating", { rating: shown });
  return rich("club.career.placed", { rating: shown, place: ordinal(place) });
}

const Hero = ({ profile, isOwn }: { profile: Profile; isOwn: boolean }) => (
  <section class="hero felt">
    <div class="stack">
      <h1>
        <bdi>{profile.name}</bdi>{" "}
        <span class="mark" dir="ltr" translate={false}>
          {idMark(profile.player)}
        </span>
      </h1>
      {isOwn && (
        <div class="row">
          <Button onPress={() => askName()}>{t("ui.name.change")}</Button>
          <Button onPress={() => linkDevices()}>{t("club.link")}</Button>
        </div>
      )}
      {!isOwn && (
        <div class="row">
          <Button icon="report" onPress={() => askToReport({ who: profile })}>
            {t("ui.report")}
          </Button>
        </div>
      )}
      {isOwn && profile.rating === null && <p>{t("club.profile.getRated")}</p>}
    </div>
    <ul class="career">
      <li>{ratingFigure(profile)}</li>
      <li>{rich("club.career.races", { count: profile.races })}</li>
      <li>{rich("club.career.wins", { count: profile.wins })}</li>
      <li>{rich("club.career.streak", { count: profile.streak })}</li>
    </ul>
  </section>
);

const BestTimes = ({ best }: Pick<Profile, "best">) => (
  <Panel title={t("club.profile.best")} look="listing">
    <ul class="lines">
      {best.map(({ goal, time, moves }) => (
        <li key={goal}>
          <span class="grow">
            {t(goal === CARDS_IN_GAME ? "club.allCards" : "club.sprint", { goal })}
          </span>
          <span class="muted">{t("club.profile.moves", { moves })}</span>
          <b>{clock(time)}</b>
        </li>
      ))}
      {!best.length && <li class="muted">{t("club.profile.best.none")}</li>}
    </ul>
  </Panel>
);

const HeadToHead = ({ rivals }: Pick<Profile, "rivals">) => (
  <Panel title={t("club.profile.rivals")} look="listing">
    <ul class="lines">
      {rivals.map((rival) => (
        <li key={rival.player}>
          <div class="grow">
            <ProfileLink who={rival} />
          </div>
          <span class="balance">
            {t("club.profile.balance", { wins: rival.wins, losses: rival.losses })}
          </span>
        </li>
      ))}
    </ul>
  </Panel>
);

export function ProfilePage({ param }: Visit) {
  const { value: profile, error } = useReply("profile", { player: param || null });
  if (!profile) return <Unready error={error} />;
  const isOwn = profile.player === server.player;
  return (
    <Page title={isolate(profile.name)} look="profile">
      <Hero profile={profile} isOwn={isOwn} />
      <div class="columns">
        <History player={profile.player} />
        <div class="stack">
          <RatingChart chart={profile.chart} />
          <Trend trend={profile.trend} />
          <BestTimes best={profile.best} />
          {profile.rivals.length > 0 && <HeadToHead rivals={profile.rivals} />}
          {isOwn && <Devices />}
          {isOwn && <Erasing />}
        </div>
      </div>
    </Page>
  );
}
