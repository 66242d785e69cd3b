"""A trailer's designed words: its cards, quotes, title and slate, and text over the film."""
