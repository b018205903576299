"""The server as a program: its command, settings, workers, log output and wiring."""
