"""Keep a vector store equal to the index."""
