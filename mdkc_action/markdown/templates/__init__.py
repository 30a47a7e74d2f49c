"""Template languages, which are read and never run. Text that may not be printed is left out."""
