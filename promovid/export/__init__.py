"""Plans as editors' timelines and as pages to review."""
