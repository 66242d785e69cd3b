description: Many angles, quick cuts and strong moves
kind: promo
look: bold
default_music: builtin:drive
target_seconds: 14
shot_seconds: 1.2
topics: 4
motion: 14%
moves: [push, pull, pan]
