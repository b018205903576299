"""What outlasts a match: one log of results and players, and the indexes that follow from it."""
