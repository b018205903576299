"""The ways into a match: creating one, or opening a link."""
