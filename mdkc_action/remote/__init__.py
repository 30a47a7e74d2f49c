"""An index that is published at a URL: finding it, downloading it, checking it and keeping a copy."""
