"""A live match, with a page for each stage."""
