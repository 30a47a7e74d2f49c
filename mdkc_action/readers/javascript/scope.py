"""Variables, and the kinds of value that exist only while a script is being read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from tree_sitter import Node

from mdkc_action.readers.values import UNKNOWN


@dataclass(eq=False)
class Scope:
    path: str
    """The file that the code is in."""
    outer: "Scope | None" = None
    names: dict[str, Any] = field(default_factory=dict)

    def inner(self) -> "Scope":
        return Scope(self.path, self)

    def owner(self, name: str) -> "Scope | None":
        """Find the nearest scope that declares a name."""
        scope: Scope | None = self
        while scope and name not in scope.names:
            scope = scope.outer
        return scope

    def get(self, name: str) -> Any:
        owner = self.owner(name)
        value = owner.names[name] if owner else Foreign("", name)
        return value.load() if isinstance(value, Import) else value


@dataclass(frozen=True, eq=False)
class Import:
    """An imported name, whose file is read only if the name is used."""

    load: Callable[[], Any]


@dataclass(frozen=True, eq=False)
class Function:
    """A function of the repository's own, with the variables that it can see."""

    node: Node
    scope: Scope


@dataclass(frozen=True, eq=False)
class Markup:
    """An element that is written in JSX, with the variables that its expressions can see."""

    text: str
    scope: Scope


@dataclass(frozen=True)
class Foreign:
    """Something that a package exports, or a global such as `process.env`, for which `package` is empty."""

    package: str
    name: str = ""
    variables: Mapping[str, Any] = field(default_factory=dict, compare=False)
    """For `process` and its members, the environment variables that are known."""

    def member(self, key: str) -> Any:
        if len(self.name) > 200:
            return UNKNOWN
        return Foreign(self.package, f"{self.name}.{key}" if self.name else key, self.variables)

    @property
    def full_name(self) -> str:
        """The name as Node's manual writes it, such as `path.join`."""
        return ".".join(part for part in (self.package.removeprefix("node:"), self.name) if part)


def source(node: Node) -> str:
    return (node.text or b"").decode()


def parts(node: Node) -> list[Node]:
    """List a node's children, less punctuation and comments."""
    return [child for child in node.named_children if child.type not in ("comment", "html_comment")]
