"""Shots laid out as ads: words, a picture and decor on a coloured ground, moving on the beat."""
