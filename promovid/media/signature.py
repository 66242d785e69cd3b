"""The comment that marks promovid's own videos and posters, so that they are never footage."""

SIGNATURE = "Made with promovid"
