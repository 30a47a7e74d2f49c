"""Tell git how to treat the index: LF line ends, folded in pull request diffs, merged by our driver."""

from pathlib import Path

from mdkc_action.index.layout import SUFFIX

ATTRIBUTES = "text eol=lf linguist-generated=true merge=mdkc"


def attributes_file(root: Path, index: Path) -> Path | None:
    """None for a single file that shares its folder with the user's own files."""
    if index.is_relative_to(root / ".mdkc"):
        return root / ".mdkc" / ".gitattributes"
    return None if index.name.lower().endswith(SUFFIX) else index / ".gitattributes"


def write_attributes(root: Path, index: Path) -> None:
    """A file that is already there is the user's to edit."""
    file = attributes_file(root, index)
    if file and file.parent.is_dir() and not file.exists() and not file.is_symlink():
        ours = "*" if file.parent == root / ".mdkc" else "*.[mM][dDaA]*"  # a shared folder can hold other JSONL
        file.write_bytes(f"{ours}{SUFFIX} {ATTRIBUTES}\n.gitattributes text eol=lf\n".encode())
