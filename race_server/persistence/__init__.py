"""How events, leases and the server's secret are written in the store."""
