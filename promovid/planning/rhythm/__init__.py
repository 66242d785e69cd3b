"""Where in a track a video plays, and where it may cut."""
