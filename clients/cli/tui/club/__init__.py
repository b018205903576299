"""The pages of the daily deal, the leaderboard and profiles."""
