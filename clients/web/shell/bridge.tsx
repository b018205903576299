// Shows the pages that still build their own elements, those in pages/, inside the router.
// This file goes with the last of them, and so do legacy/ and css/.

import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { useWork } from "../base/lifetime";
import { host } from "../legacy/mount";
import { server } from "../net/connection";
import { awaitHeats } from "../tournament/summons";
import { Unready } from "../ui/page";
import type { Visit as Stay } from "../ui/router";
import "../css/race.css";

export const bridged = (load: () => Promise<{ show: (visit: Visit) => unknown }>) =>
  function Bridged({ param, query, closed }: Stay) {
    const container = useRef<HTMLDivElement>(null);
    const isShown = useSignal(false);
    const failure = useSignal<unknown>(null);
    function fail(error: unknown) {
      failure.value = error;
    }
    function shown() {
      failure.value = null;
      isShown.value = true;
    }
    useWork(() => {
      host(container.current as HTMLElement, closed, shown, fail);
      load()
        .then((page) => closed.aborted || page.show({ param, query, signal: closed }))
        .catch(fail);
    }, []);
    return (
      <>
        <div ref={container} hidden={!!failure.value} />
        {(!!failure.value || !isShown.value) && <Unready error={failure.value} />}
      </>
    );
  };

/** A player is called to their heat from any page. */
export function awaitOwnHeats() {
  server.statusChanges.listen(null, async (status) => {
    const reply = status === "online" && (await server.send("tournaments", {}).catch(() => null));
    if (reply) awaitHeats(reply.tournaments.filter(({ phase }) => phase !== "finished"));
  });
}
