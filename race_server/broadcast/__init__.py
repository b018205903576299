"""Pushes: who follows which match, and what each event tells them."""
