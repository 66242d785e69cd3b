"""Files to upright sRGB pictures and samples, addressed by time."""
