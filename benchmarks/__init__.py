"""Measurements behind the docs' figures: `python -m benchmarks`, `python -m benchmarks.solver`."""
