"""Ratings and gaze to model files."""
