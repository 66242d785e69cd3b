"""A track to its beats, bars, accents and energy."""
