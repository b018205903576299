"""The ways through the pages. Bind a flow's other arguments with `functools.partial`."""
