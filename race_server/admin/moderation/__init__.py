"""An operator's orders about players and matches, and scrubbing the logs to match them."""
