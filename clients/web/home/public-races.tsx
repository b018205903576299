// The public races, with the leaders of the one that is most worth watching.

import { useReply } from "../net/replies";
import { facts, number } from "../text/format";
import { t } from "../text/messages";
import { explain } from "../text/sentences";
import { Button, LinkButton } from "../ui/button";
import { hue } from "../ui/colours";
import { Name } from "../ui/names";
import { saveName } from "../ui/own-name";
import { Bar, Panel } from "../ui/panels";
import { go } from "../ui/router";

const LEADERS_SHOWN = 3;

function Leaders({ race: { match, goal } }: { race: Protocol.PublicRace }) {
  const { value: state } = useReply("look", { match });
  // `look` is never late, so under a spectator delay its order would tell too much.
  if (state?.phase !== "racing" || state.settings.spectator_delay) return null;
  return (
    <div class="leaders">
      {state.players.slice(0, LEADERS_SHOWN).map((row) => (
        <div key={row.player} class={`leader ${hue(row.player)}`}>
          <Name who={row} />
          <b>{number(row.home)}</b>
          <Bar share={row.home / goal} />
        </div>
      ))}
    </div>
  );
}

function RaceLine({ race, featured }: { race: Protocol.PublicRace; featured: boolean }) {
  const { match, phase, host_name, total, goal, locked } = race;
  const isLobby = phase === "lobby";
  const host = host_name ? <bdi>{host_name}</bdi> : t("home.public.quick");
  return (
    <li class={featured ? "featured" : undefined}>
      <div class="grow two-lines">
        <b>{featured ? t("home.public.live") : host}</b>
        <p class="muted">
          {facts(
            t(isLobby ? "home.public.waiting" : "home.public.racing"),
            t("home.public.players", { count: total }),
            t("home.public.cards", { goal }),
          )}
        </p>
      </div>
      {!locked && (
        <LinkButton href={`m/${match}`}>
          {t(isLobby ? "home.public.join" : "home.public.joinLate")}
        </LinkButton>
      )}
      <LinkButton href={`m/${match}?watch`}>{t("home.public.watch")}</LinkButton>
      {featured && <Leaders race={race} />}
    </li>
  );
}

export function PublicRaces() {
  const { value, error } = useReply("races", {});
  const races = value?.races ?? [];
  const appeal = (race: Protocol.PublicRace) => race.appeal ?? 0;
  const [best] = races.filter(appeal).sort((a, b) => appeal(b) - appeal(a));
  const none = value ? t("home.public.none") : error ? explain(error) : t("home.public.looking");
  const quick = () => saveName().then(() => go("quick"));
  const tool = <Button onPress={quick}>{t("home.public.quick")}</Button>;
  return (
    <Panel title={t("home.public")} look="listing public" tool={tool}>
      <ul class="lines">
        {[...(best ? [best] : []), ...races.filter((race) => race !== best)].map((race) => (
          <RaceLine key={race.match} race={race} featured={race === best} />
        ))}
        {!races.length && <li class="muted">{none}</li>}
      </ul>
    </Panel>
  );
}
