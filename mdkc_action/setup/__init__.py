"""`mdkc-index init`: each step can be repeated and undone, and overwrites nothing."""
