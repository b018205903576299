"""Websocket connections, HTTP and rate limits. Nothing here knows the game."""
