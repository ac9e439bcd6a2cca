"""Measures the encoder alone: LinearSVC on its embeddings, scaled to unit length.

Usage: python -m benches.peers.embedded TRAIN TEST...
"""

import sys
from pathlib import Path

from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, Normalizer
from sklearn.svm import LinearSVC

from . import corpus, encoder


def main(train: Path, *tests: Path) -> None:
    embed, calls = encoder.load(), corpus.read(train)
    embeddings = FunctionTransformer(lambda calls: [embed(corpus.text(call)) for call in calls])
    model = make_pipeline(embeddings, Normalizer(), LinearSVC())
    model.fit(calls, [call["theme"] for call in calls])
    for test in map(corpus.read, tests):
        print(f"error {corpus.error(list(model.predict(test)), test):.1f}%")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
