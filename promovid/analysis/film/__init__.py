"""Reading a film from coarse to fine: survey all of it, then decode a few windows."""
