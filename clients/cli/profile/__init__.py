"""What this computer keeps about its player, and signing in to a server with it."""
