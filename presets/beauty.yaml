description: Pack and texture; slow and soft
kind: promo
look: studio
default_music: builtin:calm
target_seconds: 14
shot_seconds: 2.4
topics: 2
motion: 5%
moves: [push, pull]
