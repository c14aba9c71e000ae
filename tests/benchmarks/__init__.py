"""Prospex beside its peers. Run `make bench`."""
