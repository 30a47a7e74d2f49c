"""A MkDocs hook that publishes after each build, for `mkdocs gh-deploy` and `mike deploy`, which build the site again.

Copy it beside mkdocs.yml, and add `hooks: [mkdocs_hook.py]` there.
"""

import os
import subprocess
from tempfile import TemporaryDirectory

from mkdocs.plugins import event_priority

is_serving = False


def on_startup(command, dirty):
    global is_serving
    is_serving = command == "serve"


@event_priority(-100)  # after the plugins, which may add pages
def on_post_build(config):
    if is_serving:
        return
    # mike gives each version its own address, so this index is made apart from any that is committed.
    with TemporaryDirectory() as folder:
        env = os.environ | {"MDKC_SITE_URL": config.site_url or "", "MDKC_INDEX": folder}
        for arguments in ([], ["publish", config.site_dir]):
            done = subprocess.run(["mdkc-index", *arguments], cwd=config.docs_dir, env=env)
            if done.returncode not in (0, 3):  # 3 means done in part, as when the model has failed
                raise SystemExit(done.returncode)
