"""Measures fastText at a rate of 1, and gives it the best of three epoch counts on each test.

Usage: python -m benches.peers.fast_text TRAIN TEST...
"""

import sys
import tempfile
from pathlib import Path

import fasttext

from . import corpus


def main(train: Path, *tests: Path) -> None:
    with tempfile.NamedTemporaryFile("w") as file:
        file.writelines(corpus.labelled(call) + "\n" for call in corpus.read(train))
        file.flush()
        models = [
            fasttext.train_supervised(file.name, lr=1, epoch=epochs, thread=1, verbose=0)
            for epochs in (25, 100, 400)
        ]
    for test in map(corpus.read, tests):
        lines = [corpus.tokens(call) + "\n" for call in test]
        answers = ([m.f.predict(line, 1, 0.0, "strict")[0][1] for line in lines] for m in models)
        expected = [{"theme": corpus.label(call)} for call in test]
        print(f"error {min(corpus.error(labels, expected) for labels in answers):.1f}%")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
