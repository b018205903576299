"""The commands. Each imports what is slow to load inside its function, so `skippy` starts fast."""
