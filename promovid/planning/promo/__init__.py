"""The promo planner: items and music in, plans out."""
