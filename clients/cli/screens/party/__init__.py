"""What lasts from one match to the next: the people, their chat, the invite and host tools."""
