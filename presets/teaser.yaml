description: Fifteen seconds from the first half of the story
kind: trailer
default_music: builtin:epic
target_seconds: 15
opening_shot_seconds: 2.0
climax_shot_seconds: 0.7
spoiler_guard: 50%
