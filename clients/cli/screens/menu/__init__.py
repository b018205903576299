"""The menu that bare `skippy` opens."""
