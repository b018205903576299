"""Matches on this node: the aggregate, its creation and views, the public list and retention."""
