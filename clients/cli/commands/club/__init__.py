"""Commands for a player's ratings, history and devices."""
