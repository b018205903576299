"""The daily deal, the leaderboard, profiles, and the player's name and devices."""
