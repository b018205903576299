"""Tournaments on this node: the aggregate, its views and indexes, and running its heats."""
