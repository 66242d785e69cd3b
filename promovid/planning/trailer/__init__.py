"""From a film's analysis and its music to a trailer's shots (Xu et al. 2015, section 4)."""
