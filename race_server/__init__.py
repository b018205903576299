"""The race server: `python -m race_server` or `skippy serve` starts it."""
