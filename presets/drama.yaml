description: Long shots led by dialogue, no joke after the title, and more of the ending held back
kind: trailer
default_music: builtin:elegy
look: festival
target_seconds: 60
opening_shot_seconds: 3.6
climax_shot_seconds: 1.6
flurry: 18%
dialogue_share: 50%
ending: slate
spoiler_guard: 25%
