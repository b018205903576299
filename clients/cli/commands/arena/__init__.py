"""`skippy arena`: strategy files, played against each other or in a live race."""
