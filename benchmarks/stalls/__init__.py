"""The parts of the `stalls` suite: a bystander, matches at their limits, and the cases."""
