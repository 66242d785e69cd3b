description: A cold open on action, few words and a long flurry, over the film's own effects
kind: trailer
default_music: builtin:epic
look: impact
target_seconds: 60
opening: action
opening_shot_seconds: 2.2
climax_shot_seconds: 0.8
flurry: 45%
dialogue_share: 25%
film_audio: mix
