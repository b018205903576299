"""A game that needs no server. Solo play and practice from a replay both use it."""
