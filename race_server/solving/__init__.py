"""The solver's searches, run in worker processes so that they hold up no move."""
