"""The synthetic voice: Piper, given text that is spelled out as people say it."""
