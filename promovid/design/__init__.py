"""A storyboard, a look and a target to a plan. `designer` joins the rest."""
