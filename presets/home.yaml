description: The room, the piece and its material; long calm pans
kind: promo
look: editorial
default_music: builtin:warm
target_seconds: 18
shot_seconds: 2.5
topics: 3
motion: 6%
moves: [pan, pull]
