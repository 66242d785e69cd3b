description: The look, other views, then fabric and details; lively
kind: promo
look: editorial
default_music: builtin:bright
target_seconds: 15
shot_seconds: 1.6
topics: 3
motion: 9%
moves: [push, pan, pull, pan]
