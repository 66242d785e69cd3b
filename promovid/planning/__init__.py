"""Features to plan. Arrays in, plan out."""
