"""A finished match: its replay and its review."""
