"""What each command does. Heavy imports wait until a command needs them."""
