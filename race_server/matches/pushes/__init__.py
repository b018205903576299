"""What a match's racers and spectators are sent as it goes on."""
