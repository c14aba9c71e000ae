"""The built-in domain packs."""
