description: About a minute, from an establishing shot to a flurry, the title and a closing joke
kind: trailer
default_music: builtin:epic
target_seconds: 60
opening_shot_seconds: 3.0
climax_shot_seconds: 1.0
look: cinema
