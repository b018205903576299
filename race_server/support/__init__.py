"""What every layer uses: the clock, limits, the logger, metrics and background tasks."""
