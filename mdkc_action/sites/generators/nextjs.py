"""What Nextra and Fumadocs have in common, since both are built with Next.js."""

from contextlib import suppress

from mdkc_action.readers.files import ConfigurationError, Files, join
from mdkc_action.readers.javascript import read_script, read_script_names, script_names
from mdkc_action.readers.values import Value
from mdkc_action.sites.routes import public_url


def read_next_configuration(root: str, files: Files) -> Value:
    path = files.first(join(root, name) for name in script_names("next.config"))
    return read_script(path, files, root) if path else Value()


def next_host(root: str, files: Files) -> str | None:
    """Find the site's host in the `metadataBase` of its outermost layout, or in the options of its sitemap."""
    apps = (join(root, "app"), join(root, "src/app"))
    layouts = [path for app in apps for path in files.named(app, *script_names("layout"))]
    sitemaps = [path for name in script_names("next-sitemap.config") if files.has(path := join(root, name))]
    for path in sorted(layouts, key=len) + sitemaps:
        # These files are the site's code and not its configuration, so a fault in one only leaves the host unknown.
        with suppress(ConfigurationError):
            if files.mentions(path, "metadata", "siteUrl"):
                values = read_script_names(path, files, root).find("metadataBase", "siteUrl")
                if host := next(filter(None, map(public_url, values)), None):
                    return host
    return None
