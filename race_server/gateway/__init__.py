"""Websockets and HTTP: connections, limits, requests and fan-out."""
