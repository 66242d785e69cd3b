"""Tests of a finished file."""
