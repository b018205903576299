"""The client's copy of the rules, in the browser, against the conformance data and the engine."""

import pytest
import pytest_asyncio

from engine.game import Board, IllegalMove, Move, deal, is_stuck
from engine.game import assists as engine_assists
from tests.conformance import GAMES, SEEDS
from tests.support.boards import careless_line, laid_out, moves
from tests.support.browser import DEAD_END, Visitor, places
from tests.support.web_modules import load

pytestmark = pytest.mark.asyncio(loop_scope="session")

PLACES = list(places(deal("any").board))


@pytest_asyncio.fixture(scope="module", loop_scope="session")
async def run(browser):
    """Calls a JavaScript function of the rules' exports and one case, for each of the cases."""
    visitor = await Visitor.open(browser)
    names = ("board", "deal", "assists", "stuck", "position")
    rules = await load(visitor.page, *(f"rules/{name}" for name in names))
    yield lambda function, cases: rules.evaluate(
        f"(rules, cases) => Promise.all(cases.map(one => ({function})(rules, one)))", cases
    )
    await visitor.page.context.close()


def along(game, line, every):
    dealt, board = deal(game["seed"]), deal(game["seed"]).board
    for step, move in enumerate(line, 1):
        board = dealt.play(board, move)
        if (len(line) - step) % every == 0:
            yield board


async def test_the_deals(run):
    dealt = await run(
        "({deal, toJson}, seed) => [toJson(deal(seed).board), deal(seed).stock]",
        [game["seed"] for game in GAMES],
    )
    assert dealt == [[game["board"], game["stock"]] for game in GAMES]


async def test_seeds_as_typed(run):
    dealt = await run(
        """({deal, toJson}, typed) => {
            const {seed, board} = deal(typed), {foundations, tableau} = toJson(board);
            const first = [...foundations.flat(), ...tableau.slice(0, 4).map(pile => pile[0])];
            return {typed, seed, first};
        }""",
        [case["typed"] for case in SEEDS],
    )
    assert dealt == SEEDS


async def test_the_winning_lines_win_and_undo_to_the_deal(run):
    ends = await run(
        """({deal, afterStep, toJson}, [seed, line]) => {
            const dealt = deal(seed), step = (from, text) => afterStep(dealt, from, text);
            const won = line.reduce(step, {board: dealt.board, gestures: []});
            return [won.board.home, toJson(line.map(() => 'undo').reduce(step, won).board)];
        }""",
        [[game["seed"], game["win"].split()] for game in GAMES],
    )
    assert ends == [[104, game["board"]] for game in GAMES]


async def test_the_legal_moves_along_the_wandering_lines(run):
    found = await run(
        """({deal, afterStep, legalMoves, toJson}, game) => {
            const dealt = deal(game.seed), all = [{board: dealt.board, gestures: []}];
            for (const move of game.wander.split(' ')) all.push(afterStep(dealt, all.at(-1), move));
            const legal = step => legalMoves(all[step].board).sort().join(' ');
            return [Object.keys(game.legal_after).map(legal), toJson(all.at(-1).board)];
        }""",
        GAMES,
    )
    for game, (legal, last) in zip(GAMES, found, strict=True):
        assert legal == [" ".join(sorted(text.split())) for text in game["legal_after"].values()]
        assert last == game["board_after_wander"]


async def test_the_assists_choose_as_the_engine_does(run):
    boards = [board for game in GAMES for board in along(game, moves(game["win"])[:-9], 23)]
    found = await run(
        """(rules, [json, places]) => {
            const board = rules.fromJson(json);
            return [places.map(place => rules.bestMove(board, place) ?? 'None'),
                    rules.autoplay(board, new Set()), rules.sendAllHome(board),
                    rules.finishingMoves(board, 104)].map(moves => moves.join(' '));
        }""",
        [[board.to_json(), PLACES] for board in boards],
    )
    for board, texts in zip(boards, found, strict=True):
        expected = (
            [engine_assists.best_move(board, place) for place in PLACES],
            engine_assists.autoplay(board),
            engine_assists.send_all_home(board),
            engine_assists.finishing_moves(board, 104),
        )
        assert texts == [" ".join(map(str, line)) for line in expected]


async def test_the_same_moves_are_refused(run):
    board = Board.from_json(GAMES[3]["board_after_wander"])
    tried = [Move(source, target) for source in PLACES for target in PLACES]

    def refused(move):
        try:
            board.play(move)
        except IllegalMove:
            return True
        return False

    (found,) = await run(
        "({fromJson, isLegal}, [json, moves]) => moves.map(m => !isLegal(fromJson(json), m))",
        [[board.to_json(), list(map(str, tried))]],
    )
    assert found == list(map(refused, tried))


async def test_stuck_is_judged_as_the_engine_does(run):
    dealt = deal(DEAD_END)
    line = careless_line(dealt)
    boards = [dealt.play_all(dealt.board, line[:length]) for length in (0, 42, 43, len(line))]
    # A free cell would let the Queen off the 7.
    stalled = {"t1": "7C QH", "t2": "5C 4H", "t3": "5D", "c1": "2C", "c2": "2D", "c3": "2H"}
    boards += [laid_out(**stalled), laid_out(**stalled, c4="2S")]
    found = await run(
        "({fromJson, isStuck}, json) => isStuck(fromJson(json))", [b.to_json() for b in boards]
    )
    assert found == list(map(is_stuck, boards))
    assert set(found) == {True, False}
