"""How one player plays one race: in bursts, with undos and chat, at a person's pace."""

import asyncio

from engine.game import DRAW, FACE_DOWN

# Seconds, with all the faults that befall it.
LONGEST_MATCH = 600


async def race(seat, line, random, carries_on, actions=None):
    """Play the winning `line`, or without one any legal moves, for as long as `carries_on()`."""
    gives_up = line is None or random.random() < 0.3
    actions = actions or (random.randrange(10, 120) if gives_up else 1000)
    while seat.racing and actions > 0:
        # A burst is sent without waiting, so that faults find several actions under way.
        for _ in range(random.randint(1, 8)):
            actions -= 1
            if seat.racing:
                _act(seat, line, random)
        await seat.settled()
        if seat.refusal:
            raise seat.refusal
        if random.random() < 0.1 and seat.phase == "racing" and seat.origin["kind"] != "posted":
            await seat.say(f"line {random.random()}")
        await asyncio.sleep(random.uniform(0, 0.7))
        if not carries_on():
            break
    if seat.racing:
        await seat.resign()


def _act(seat, line, random):
    if seat.can_undo and random.random() < 0.1:
        seat.undo()
    else:
        gesture = _next_on(line, seat, random) if line else _any_move(seat.board, random)
        seat.play(*gesture, auto=random.random() < 0.1)


def _next_on(line, seat, random):
    gesture = []
    for move in line[sum(map(len, seat.gestures)) :][: random.choice((1, 1, 1, 2, 3))]:
        if move.startswith("w") and FACE_DOWN in seat.board.pile("w"):
            break
        gesture.append(move)
        if move == str(DRAW):
            break
    return gesture


def _any_move(board, random):
    """Home if it can, so that results differ."""
    if FACE_DOWN in board.pile("w"):
        return []
    moves = board.legal_moves()
    moves = [move for move in moves if move[1].startswith("f")] or moves
    return random.sample(moves, min(1, len(moves)))
