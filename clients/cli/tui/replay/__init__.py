"""The pages of a finished match."""
