"""Gives a friend their player back at a tunnel's new address, on the operator's word."""
