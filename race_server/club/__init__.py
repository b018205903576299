"""Ratings, boards and profiles: the ledger, the projector that follows it, and the queries."""
