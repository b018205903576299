"""Drawing a board, and moving its cards."""
