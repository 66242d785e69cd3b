"""Where a sound holds a voice, and what it says."""
