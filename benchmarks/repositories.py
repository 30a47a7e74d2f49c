"""Repositories of real docs to measure on, made from the folder that MDKC_TEST_DATA names."""

import json
import os
import shutil
import tarfile
from pathlib import Path

from tests.repository import Repo

PROJECT = Path(__file__).parents[1]
RELEASES = {"1.0.0": "7141494", "2.0.0": "2a38411"}
_STARLIGHT = """import starlight from '@astrojs/starlight';
import { defineConfig } from 'astro/config';
import { locales } from './locales.mjs';

export default defineConfig({
  site: process.env.PREVIEW_URL || 'https://docs-COPY.example.com/',
  integrations: [starlight({ title: 'Docs', defaultLocale: 'en', locales })],
});
"""


def data_file(name):
    if not os.environ.get("MDKC_TEST_DATA"):
        raise SystemExit("Set MDKC_TEST_DATA to the folder of real test data (docs/development.md).")
    return Path(os.environ["MDKC_TEST_DATA"], name).resolve()


def _quiet(repo):
    """No background packing while we measure."""
    for setting in (("gc.auto", "0"), ("user.name", "Benchmark"), ("user.email", "benchmark@example.com")):
        repo.git("config", *setting)
    return repo


def clone(source, folder):
    Repo(folder.parent).git("clone", "-q", source, folder)
    return _quiet(Repo(folder))


def release(version, folder):
    """Check out this project as it was released, and give the folder."""
    shutil.rmtree(folder, ignore_errors=True)
    clone(PROJECT, folder).git("checkout", "-q", RELEASES[version])
    return folder


def laravel(folder):
    return clone(data_file("laravel-history.bundle"), folder)


def astro(folder, copies=1, configured=True):
    """The test data has only its pages, so each copy is given a configuration like its own: a script with an import."""
    unpacked = folder.parent / "corpora"
    if not unpacked.exists():
        with tarfile.open(data_file("corpora.tar.xz")) as archive:
            archive.extractall(folder.parent, filter="data")
    repo = _quiet(Repo.create(folder))
    for copy in range(copies):
        site = shutil.copytree(unpacked / "astro", folder / f"copy-{copy}")
        if configured:
            locales = {pages.name: {"lang": pages.name} for pages in sorted((site / "src/content/docs").glob("*/"))}
            (site / "locales.mjs").write_text(f"export const locales = {json.dumps(locales)};\n")
            (site / "astro.config.mjs").write_text(_STARLIGHT.replace("COPY", str(copy)))
    repo.commit()
    return repo


def copies_of(original, copies, folder):
    repo = _quiet(Repo.create(folder))
    for copy in range(copies):
        shutil.copytree(original.root, folder / f"copy-{copy}", ignore=shutil.ignore_patterns(".*"))
    repo.commit()
    return repo


def indexed_pages(repo):
    folder = repo.root / ".mdkc/chunks"
    return sorted(file.relative_to(folder).as_posix().removesuffix(".jsonl") for file in folder.rglob("*.jsonl"))
