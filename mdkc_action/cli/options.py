"""The options that several commands share. A command takes each group as one argument."""

import inspect
from collections.abc import Callable
from contextlib import chdir
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from mdkc_action.cli.output import warn
from mdkc_action.config.settings import HELP
from mdkc_action.errors import MdkcError
from mdkc_action.search.method import Expansion, Fusion, Method, Mode

if TYPE_CHECKING:
    from mdkc_action.workspace import Workspace


def flag_for(setting: str, metavar: str | None = None, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=f"{HELP[setting].replace('`', '')}.")


class OptionGroup:
    """Each field of a subclass is an option."""


@dataclass
class Location(OptionGroup):
    """Where a command works. These options are taken before or after the command's name."""

    context: typer.Context
    index: Annotated[str | None, flag_for("index", "PATH")] = None
    directory: Annotated[Path | None, typer.Option("-C", metavar="DIR", help="Work as if started in this folder.")] = (
        None
    )

    def __post_init__(self) -> None:
        """As with git, every relative path of the command then starts in that folder."""
        if self.directory:
            if not self.directory.is_dir():
                raise MdkcError(f"{self.directory}: no such folder.")
            self.context.with_resource(chdir(self.directory))

    def open(self, staged: bool = False, read_only: bool = False, **flags: Any) -> "Workspace":
        from mdkc_action.workspace import open_workspace

        return open_workspace(".", self.flags(**flags), staged, read_only)

    def open_to_read(self, **flags: Any) -> "Workspace":
        """Open an index that the command only reads, which may therefore be at a URL."""
        from mdkc_action.remote.opening import open_to_read

        return open_to_read(".", self.flags(**flags), warn)

    def flags(self, **flags: Any) -> dict[str, Any]:
        """Give the settings that the command line names, before and after the command."""
        given = {name: value for name, value in {"index": self.index, **flags}.items() if value is not None}
        return {**(self.context.obj or {}), **given}


@dataclass
class ModelOptions(OptionGroup):
    model: Annotated[str | None, flag_for("model", "NAME")] = None
    base_url: Annotated[str | None, flag_for("base_url", "URL")] = None


@dataclass
class EmbeddingOptions(OptionGroup):
    embedding_model: Annotated[str | None, flag_for("embedding_model", "NAME")] = None
    embedding_base_url: Annotated[str | None, flag_for("embedding_base_url", "URL")] = None


@dataclass
class SearchOptions(EmbeddingOptions):
    """What `search`, `eval` and `mcp` share."""

    mode: Annotated[Mode, typer.Option(help="hybrid adds embeddings (extra: semantic).")] = "lexical"
    fusion: Annotated[Fusion, typer.Option(help="How hybrid mixes its two rankings.")] = "scores"
    rerank: Annotated[bool, typer.Option("--rerank", help="Reorder the best results (extra: rerank).")] = False
    rerank_model: Annotated[str | None, flag_for("rerank_model", "NAME")] = None
    rerank_base_url: Annotated[str | None, flag_for("rerank_base_url", "URL")] = None
    expand: Annotated[Expansion | None, typer.Option(help="Add chunks that go with each result.")] = None

    def method(self) -> Method:
        return Method(self.mode, self.fusion, self.rerank, self.expand)

    def flags(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name in HELP}


@dataclass
class EditionOptions(OptionGroup):
    language: Annotated[
        str | None, typer.Option(metavar="TAG", help="Or all. Default: the query's, or else the site's main one.")
    ] = None
    version: Annotated[str | None, typer.Option(metavar="NAME", help="Or all. Default: the latest.")] = None
    site: Annotated[str | None, typer.Option(metavar="NAME", help="Default: all.")] = None


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer each group's options as the command's own, and gather them again when it calls the command."""
    shown: list[inspect.Parameter] = []
    groups: dict[str, type] = {}
    for name, parameter in inspect.signature(command).parameters.items():
        if inspect.isclass(parameter.annotation) and issubclass(parameter.annotation, OptionGroup):
            groups[name] = parameter.annotation
        else:
            shown.append(parameter)
    shown += [option for group in groups.values() for option in inspect.signature(group).parameters.values()]

    @wraps(command)
    def gather(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(*(values.pop(option) for option in inspect.signature(group).parameters))
        command(**values)

    gather.__annotations__ = {option.name: option.annotation for option in shown}
    gather.__dict__["__signature__"] = inspect.Signature([option.replace(kind=option.KEYWORD_ONLY) for option in shown])
    return gather
