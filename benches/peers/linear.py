"""Measures scikit-learn: sublinear TF-IDF of words and of 2-5 character grams, and LinearSVC.

Usage: python -m benches.peers.linear TRAIN TEST...
"""

import sys
import time
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.pipeline import Pipeline, make_pipeline, make_union
from sklearn.svm import LinearSVC

from . import corpus


def fit(calls: list[corpus.Call]) -> Pipeline:
    words = TfidfVectorizer(sublinear_tf=True)
    grams = TfidfVectorizer(sublinear_tf=True, analyzer="char_wb", ngram_range=(2, 5))
    model = make_pipeline(make_union(words, grams), LinearSVC())
    return model.fit([corpus.text(call) for call in calls], [call["theme"] for call in calls])


def main(train: Path, *tests: Path) -> None:
    calls = corpus.read(train)
    started = time.perf_counter()
    model = fit(calls)
    print(f"scikit-learn: {time.perf_counter() - started:.2f} s", end="")
    for test in map(corpus.read, tests):
        predicted = list(model.predict([corpus.text(call) for call in test]))
        f1 = f1_score([call["theme"] for call in test], predicted, average="macro")
        print(f", error {corpus.error(predicted, test):.1f}% (macro F1 {f1:.3f})", end="")
    print()


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
