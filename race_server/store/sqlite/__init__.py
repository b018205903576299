"""The store in one SQLite file, which any number of processes may share."""
