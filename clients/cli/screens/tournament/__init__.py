"""A tournament's sign-up and bracket, and the way from there to each heat."""
