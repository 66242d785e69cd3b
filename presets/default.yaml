description: Any product, at a moderate pace
kind: promo
look: bold
default_music: builtin:bright
target_seconds: 15
shot_seconds: 1.8
topics: 3
motion: 8%
moves: [push, pan, pull]
