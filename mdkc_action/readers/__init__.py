"""Readers for the files that configure a site. Each gives plain values, and none runs the file that it reads."""
