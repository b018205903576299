"""What all commands share: options, reading files and links, and printing."""
