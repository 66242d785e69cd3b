"""From a film's analysis and a timeline to a trailer's plan (Xu et al. 2015, section 4)."""
