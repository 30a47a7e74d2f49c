"""The paper's package with its defaults and no model, writing one JSONL file. Arguments: DOCS OUT."""

import sys
import warnings
from pathlib import Path

import mdkeychunker

warnings.simplefilter("ignore")
with open(sys.argv[2], "w", encoding="utf-8") as out:
    for file in sorted(Path(sys.argv[1]).glob("[!.]*/**/*.md*")):
        out.writelines(chunk.to_json() + "\n" for chunk in mdkeychunker.chunk(file.read_text("utf-8"), str(file)))
