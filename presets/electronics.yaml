description: Design, controls, ports and use; crisp hard cuts
kind: promo
look: studio
default_music: builtin:drive
target_seconds: 16
shot_seconds: 1.5
topics: 4
motion: 10%
moves: [push, pan]
