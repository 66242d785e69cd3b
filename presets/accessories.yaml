description: Unhurried glides over the piece and its finish
kind: promo
look: editorial
default_music: builtin:calm
target_seconds: 15
shot_seconds: 2.0
topics: 3
motion: 7%
moves: [pan, push, pan, pull]
