"""Parties on this node: the aggregate, its views and indexes, and keeping its match in step."""
