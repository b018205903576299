"""Live matches: decide, append, publish, and keep deadlines."""
