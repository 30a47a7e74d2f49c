"""Measure how well search finds the answers to known questions."""
