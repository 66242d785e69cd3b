"""Simulated programmes with known transitions, and the network that is trained on them."""
