"""Playing alone: starting or resuming a game, and the list of saved games."""
