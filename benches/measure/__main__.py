"""Prints each section that is asked for as a Markdown table."""

import sys
import tempfile
from pathlib import Path

from . import cli, encoder, http, lda, library, training
from .bench import Bench


def main(corpora: str, *names: str) -> None:
    modules = (http, cli, library, encoder, training, lda)
    sections = {module.__name__.split(".")[-1]: module for module in modules}
    if unknown := set(names) - set(sections):
        sys.exit(f"no section {', '.join(unknown)}: choose from {', '.join(sections)}")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(corpora), Path(scratch))
        for name in names or sections:
            for number, row in enumerate(sections[name].rows(bench)):
                print("|", " | ".join(row), "|", flush=True)
                if number == 0:
                    print("|" + " --- |" * len(row))
            print()


main(*sys.argv[1:])
