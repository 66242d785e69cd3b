"""Compose and synthesise the bundled music and effects: `python -m scripts.music_beds`."""
