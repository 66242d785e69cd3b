description: A minute of short shots that end in a flurry, over the film's own effects
kind: trailer
default_music: builtin:epic
target_seconds: 60
opening_shot_seconds: 2.2
climax_shot_seconds: 0.55
film_audio: mix
