"""Product promos and film trailers, cut to music."""
