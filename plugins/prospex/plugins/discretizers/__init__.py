"""Built-in discretizers."""
