"""Where a sound holds a voice."""
