"""What is kept in the store: the form of each log, and the indexes made from the logs."""
