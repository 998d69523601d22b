"""What each command does, for the command line and the library alike."""
