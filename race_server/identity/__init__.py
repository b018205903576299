"""Who each connection is: names, linked devices, recovery keys and erasure."""
