"""Tells the operator's receivers of races and tournaments, through a queue in the store."""
