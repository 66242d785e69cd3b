"""The promo planner: `casting` admits items, `sights` finds what they can show, `sequence` orders
it, and `planner` writes the shots."""
