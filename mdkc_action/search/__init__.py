"""Find chunks: by their words, by their meaning, or both."""
