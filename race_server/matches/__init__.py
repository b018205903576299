"""Matches on this node: creation, presence, leases, the public list and retention."""
