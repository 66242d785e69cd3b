description: About a minute, from long opening shots to a fast climax
kind: trailer
default_music: builtin:epic
target_seconds: 60
opening_shot_seconds: 3.0
climax_shot_seconds: 0.8
