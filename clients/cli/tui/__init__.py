"""The terminal screens: playing, racing, watching and replaying."""
