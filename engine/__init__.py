"""Skippy Solitaire and its races: pure, with no I/O, clock or hidden randomness."""
