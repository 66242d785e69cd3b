"""Plan to frames and sound to MP4, and checks of the finished file."""
