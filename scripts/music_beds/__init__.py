"""Compose and synthesise the bundled music beds: `python -m scripts.music_beds`."""
