"""The conformance games, for any test that needs a real deal and a line that wins it."""

import json
from pathlib import Path

FOLDER = Path(__file__).parent / "data" / "conformance"
GAMES = json.loads((FOLDER / "games.json").read_text(encoding="utf-8"))
SEEDS = json.loads((FOLDER / "seeds.json").read_text(encoding="utf-8"))

SEED = GAMES[0]["seed"]
WIN = GAMES[0]["win"].split()
