description: The setting of Liu et al. 2019, with up to 8 items of 1.5 s and no added shots
kind: promo
look: plain
default_music: builtin:bright
storyline: paper
montage: even
target_seconds: 12
shot_seconds: 1.5
max_shots: 8
topics: 3
moves: [hold]
transition: cut
