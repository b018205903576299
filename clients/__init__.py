"""The terminal client, the browser client and the Python SDK."""
