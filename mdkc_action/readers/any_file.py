"""A configuration file, in whichever language its name says."""

from mdkc_action.readers.data import read_data
from mdkc_action.readers.files import Files
from mdkc_action.readers.javascript import EXTENSIONS, read_script
from mdkc_action.readers.python import read_python
from mdkc_action.readers.values import Value


def read_file(path: str, root: str, files: Files) -> Value:
    """`root` is the folder of the site's project."""
    if path.endswith(EXTENSIONS):
        return read_script(path, files, root)
    return read_python(path, files) if path.endswith(".py") else read_data(path, files)
