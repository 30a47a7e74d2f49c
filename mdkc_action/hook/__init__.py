"""The commit hook and the merge driver."""
