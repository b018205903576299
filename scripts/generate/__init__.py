"""Makes each file that follows from the code: schema, browser types and reference pages."""
