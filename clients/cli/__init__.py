"""The `skippy` command and its terminal screens."""
