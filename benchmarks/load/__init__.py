"""Clients that put load on a server, and time its answers."""
