description: Close and appetising; moves in on the dish
kind: promo
look: social
default_music: builtin:warm
target_seconds: 12
shot_seconds: 1.4
topics: 2
motion: 12%
moves: [push, push, pan]
