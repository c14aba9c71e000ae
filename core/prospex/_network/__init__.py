"""Discrete Bayesian networks and exact inference on them."""
