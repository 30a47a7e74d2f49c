"""The arms of the MDKeyChunker study, and of a second study of document structure. See docs/study.md."""
