"""A game alone."""
