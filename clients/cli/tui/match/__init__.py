"""The pages of a live match, one for each stage."""
