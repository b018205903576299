"""From a key press to the paint of its move on a slow phone, alone and in a race with two bots."""

from contextlib import AsyncExitStack
from functools import partial
from statistics import median

from playwright.async_api import Browser, Page

from benchmarks import servers
from benchmarks.load.browser import GO_TO_THE_LOBBY, SLOWDOWN, chromium, phone, sites, slow_down
from benchmarks.load.player import Sample, percentile
from benchmarks.load.racer import SEEDS, Racer, connected, winning_line
from benchmarks.load.wire import HOST
from benchmarks.suites.suite import RELEASE, Contenders, Effort, Row, Suite
from engine.game import DRAW, Move, deal
from engine.game.moves import CELLS, TABLEAU

_SEED = SEEDS[0]
_WARM_UP_MOVES, _MOVES = 3, 13
# After a move, its card lands within this time.
_REST_MS = 220
_KEYS = dict(zip((*TABLEAU, *CELLS, "w"), "qwertyuiasdfghjk1234x", strict=True))
_TO_A_FOUNDATION = "b"

_NO_AUTOPLAY = """localStorage['skippy.preferences'] = '{"autoplay": false, "sound": false}'"""
# A message that is posted from a frame's callback arrives once that frame has been painted.
# `work` leaves out the wait for the frame to begin, which is chance.
_TIME_MOVES = """() => {
    window.times = [];
    let pressed, began, handled;
    addEventListener('keydown', ({timeStamp}) => {
        [pressed, began] = [timeStamp, performance.now()];
    }, true);
    addEventListener('keydown', event => {
        if (event.shiftKey) return;
        handled = performance.now();
        requestAnimationFrame(() => {
            const framed = performance.now(), {port1, port2} = new MessageChannel();
            port1.onmessage = () => {
                const now = performance.now();
                times.push({paint: now - pressed, work: handled - began + now - framed});
            };
            port2.postMessage(0);
        });
    });
}"""
_HAS_PLAYED = """([moves, piles]) => times.length === moves && Object.entries(piles).every(
    ([place, cards]) => cards.join() === [
        ...document.querySelectorAll(`.table [data-place="${place}"] .card`),
    ].map(card => card.dataset.card).join())"""


async def _play(effort: Effort, page: Page, kind: str) -> Sample:
    await page.locator(".table [data-card]").first.wait_for()
    await slow_down(page, effort.many(SLOWDOWN))
    await page.evaluate(_TIME_MOVES)
    timed = effort.many(_MOVES)
    line = [*map(Move.parse, winning_line(_SEED)[: effort.many(_WARM_UP_MOVES) + timed])]
    for move in line:
        if move == DRAW:
            await page.keyboard.press("Space")
        else:
            await page.keyboard.press(f"Shift+{_KEYS[move.source]}")
            await page.keyboard.press(_KEYS.get(move.target, _TO_A_FOUNDATION))
        await page.wait_for_timeout(_REST_MS)
    board = deal(_SEED).play_all(deal(_SEED).board, line)
    piles = {place: list(board.pile(place)) for place in _KEYS}
    await page.wait_for_function(_HAS_PLAYED, arg=[len(line), piles])
    times = (await page.evaluate("times"))[-timed:]
    paints = [each["paint"] for each in times]
    return {
        f"{kind}_p50": median(paints),
        f"{kind}_p90": percentile(paints, 90),
        f"{kind}_work_p50": median(each["work"] for each in times),
    }


async def _alone_and_racing(effort: Effort, browser: Browser, server: servers.Server) -> Sample:
    site = f"http://{HOST}:{server.port}"
    async with phone(browser) as page:
        await page.add_init_script(_NO_AUTOPLAY)
        await page.goto(f"{site}/play?seed={_SEED}")
        alone = await _play(effort, page, "alone")
    async with connected(server.port, 1, Racer) as (host,), phone(browser) as page:
        match = (await host.ask("create", seed=_SEED, countdown=0, bots=[3, 3]))["match"]
        await page.add_init_script(f"{_NO_AUTOPLAY};{GO_TO_THE_LOBBY}")
        await page.goto(f"{site}/m/{match}")
        await page.wait_for_function("() => window.lobbyAt")
        await host.ask("start", match=match)
        racing = await _play(effort, page, "racing")
        # Its bots would play on through the other turns.
        await host.ask("end", match=match)
    return alone | racing


async def _prepare(effort: Effort, stack: AsyncExitStack) -> Contenders:
    started = await sites(effort.sources(), stack)
    browser = await stack.enter_async_context(chromium())
    return {name: partial(_alone_and_racing, effort, browser, x) for name, x in started.items()}


SUITE = Suite(
    _prepare,
    (
        Row("Phone: key to paint alone, ms", "alone_p50", RELEASE),
        Row("Phone: key to paint racing, ms", "racing_p50", RELEASE),
    ),
    rounds=3,
)
