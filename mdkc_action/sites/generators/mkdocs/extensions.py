"""What a MkDocs configuration says of the templates and the includes in its pages."""

from typing import Any, TypedDict

from mdkc_action.readers.data import read_mapping
from mdkc_action.readers.files import Files, ancestors, join
from mdkc_action.readers.template_values import UNREADABLE
from mdkc_action.readers.values import Value, as_template_values, merged
from mdkc_action.sites.generators.mkdocs.configuration import by_name
from mdkc_action.sites.plugin_code import assigned_keys

_PLAIN_SETTINGS = ("site_name", "site_url", "site_author", "site_description", "repo_url", "repo_name", "extra")
_RUN_JINJA = ("macros", "markdownextradata", "zensical.extensions.macros")


class JinjaOptions(TypedDict):
    marks: list[list[str]]
    """What starts and ends a variable, a block and a comment."""
    includes: str
    by_default: bool
    """Whether a page is rendered unless it asks not to be."""
    has_module: bool
    """Whether code of the site's own may give any name a value."""


class TemplatePlugins(TypedDict, total=False):
    jinja: JinjaOptions
    tag_includes: str
    """The folder that `{% include "file" %}` starts from."""
    bang_includes: str
    """The same for `{!file!}`."""
    star_includes: str
    """The same for `{* file *}`."""


def read_template_plugins(config: Value, root: str, docs: str, files: Files) -> tuple[TemplatePlugins, Any]:
    """Also give the values that templates may ask for. `docs` is the folder of the pages."""
    plugins, extensions = by_name(config["plugins"]), by_name(config["markdown_extensions"])
    found, values = TemplatePlugins(), None
    if "include-markdown" in plugins:
        found["tag_includes"] = docs
    for name in sorted(extensions.keys() & {"markdown_include.include", "mdx_include"}):
        found["bang_includes"] = extensions[name]["base_path"].path(root, ".") or ""
    if "markdown_include_variants" in extensions:
        found["star_includes"] = root
    if name := next((one for one in _RUN_JINJA if one in plugins | extensions), ""):
        found["jinja"], values = _jinja((plugins | extensions)[name], config, root, docs, files)
    return found, values


def read_snippets(config: Value, root: str) -> tuple[bool, list[str] | None]:
    """Say whether the site obeys `--8<--`, and give the folders where it looks, if they are known."""
    extensions = by_name(config["markdown_extensions"])
    options = extensions.get("pymdownx.snippets") or extensions.get("pymdownx", Value()).entries().get("snippets")
    if options is None or any(item.is_unknown for item in options["base_path"].items()):
        return options is not None, None
    # A folder is relative to wherever the site is built from.
    written = options["base_path"].texts() or ["."]
    return True, list(dict.fromkeys(join(start, folder) for start in ancestors(f"{root}/") for folder in written))


def _jinja(plugin: Value, config: Value, root: str, docs: str, files: Files) -> tuple[JinjaOptions, Any]:
    """Follow the macros plugin, whose values are the `extra` table and the files of `include_yaml`."""
    values = {name: value.raw for name, value in config["extra"].entries().items()}
    for item in plugin["include_yaml"].items():
        for name, file in ({"": item} if item.text() else item.entries()).items():
            data = read_mapping(file.path(root) or "", files).raw or {}
            values = merged(values, {name: data} if name else data)
    settings = {key: config[key].raw for key in _PLAIN_SETTINGS}
    marks = [
        [plugin[f"j2_{kind}_{side}_string"].text() or mark for side, mark in zip(("start", "end"), pair, strict=True)]
        for kind, pair in (("variable", ("{{", "}}")), ("block", ("{%", "%}")), ("comment", ("{#", "#}")))
    ]
    # The folder is relative to wherever the site is built from.
    include_folders = [plugin["include_dir"].path(folder) for folder in ancestors(f"{root}/")]
    module = join(root, plugin["module_name"].text() or "main")
    scripts = [f"{module}.py", f"{module}/__init__.py", *(join(root, hook) for hook in config["hooks"].texts())]
    assigned = assigned_keys(scripts, files, "variables", "extra")
    data_folders = (join(folder, "_data") for folder in (root, docs))
    has_more = plugin["modules"].is_set or plugin["data"].is_set or any(map(files.has_folder, data_folders))
    known = as_template_values({"config": settings, "extra": config["extra"].raw} | values, yes_is_true=True)
    options = JinjaOptions(
        marks=marks,
        includes=next(filter(files.has_folder, filter(None, include_folders)), docs),
        by_default=plugin["render_by_default"].flag() is not False or plugin["force_render_paths"].is_set,
        has_module=has_more or files.first(scripts[:2]) is not None or files.has_folder(module),
    )
    return options, known | dict.fromkeys(assigned, UNREADABLE)
