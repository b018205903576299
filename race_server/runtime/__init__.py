"""Runs any aggregate on its event log: load, decide, append, publish."""
