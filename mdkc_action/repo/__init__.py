"""Documents, from the working tree, the staging area or a plain folder."""
