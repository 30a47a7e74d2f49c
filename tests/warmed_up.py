"""What the process that `run_forked` forks from imports. It has then done the work that every run would repeat."""

import gc
import pkgutil
from contextlib import suppress
from importlib import import_module

import openai
from typer.main import get_command

import mdkc_action
from mdkc_action import api
from mdkc_action.cli.app import make_app

# Each child imports the module that started the tests, and with it pytest. The others are imported on first use.
_LIBRARIES = ("pytest", "git", "jinja2.sandbox", "pathspec", "platformdirs", "regex", "tomllib", "wcmatch.glob", "yaml")

_PAGE = """---
title: Pots
---
# Clay `pots`

Water *them*, as [the guide](guide.md) says. <b>Café</b> &amp; 植木鉢 <!-- a note -->

- One
  > Two

| A | B |
|---|---|
| 1 | 2 |

<div>{{ name }}</div>

```sh
water --all
```
"""

for library in _LIBRARIES:
    import_module(library)
for module in pkgutil.walk_packages(mdkc_action.__path__, "mdkc_action."):
    # The servers and stores are slow to load, and seldom run here.
    if not module.name.startswith(("mdkc_action.mcp_server.", "mdkc_action.sinks.", "mdkc_action.github.")):
        with suppress(ImportError):  # it needs an extra
            import_module(module.name)
for name in ("page.md", "page.mdx"):
    api.chunk(_PAGE, name)  # compiles the patterns that most pages need
get_command(make_app())
openai.OpenAI(base_url="http://127.0.0.1:9/v1", api_key="none").close()  # loads its transport, and calls nothing
gc.freeze()  # or each child's collector would copy every page of memory
