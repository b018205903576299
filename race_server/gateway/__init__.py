"""Takes frames from websockets to the handlers of their requests. It knows no game."""
