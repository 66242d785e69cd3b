"""A storyboard, a look and a target to a plan."""
