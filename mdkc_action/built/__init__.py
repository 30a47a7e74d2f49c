"""A page of a built site to its content as Markdown, and to chunks. It needs the extra `built`."""
