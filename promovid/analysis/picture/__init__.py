"""Photos and product clips to features."""
