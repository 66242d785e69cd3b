description: Fifteen seconds from the first half of the story, with a line or two
kind: trailer
default_music: builtin:epic
look: cinema
target_seconds: 15
opening_shot_seconds: 2.0
climax_shot_seconds: 0.9
dialogue_share: 30%
ending: slate
spoiler_guard: 50%
