"""The built-in plugins. They register through entry points, as anyone else's do."""
