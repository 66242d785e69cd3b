description: Long shots and lines of dialogue, with more of the ending held back
kind: trailer
default_music: builtin:elegy
target_seconds: 60
opening_shot_seconds: 3.6
climax_shot_seconds: 1.6
spoiler_guard: 25%
