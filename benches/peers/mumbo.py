"""Times scikit-multimodallearn's MumboClassifier: 1,000 rounds of stumps on views 1 to 4.

Usage: python -m benches.peers.mumbo CORPUS_FOLDER. It needs scikit-learn 1.2.2 and numpy 1.
"""

import sys
import time
from pathlib import Path

import numpy as np
from multimodal.boosting.mumbo import MumboClassifier
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from . import corpus
from .corpus import Call


def lengths(call: Call, speaker: str | None = None) -> list[float]:
    turns = [t for t in call["turns"] if "end" in t and speaker in (None, t["speaker"])]
    return [t["end"] - t["start"] for t in turns]


def symbols(call: Call, edges: list[float]) -> str:
    timed = zip(call["turns"], lengths(call), strict=False)
    return " ".join(["call"] + [f"{t['speaker']}{np.searchsorted(edges, s)}" for t, s in timed])


def timing(call: Call) -> list[float]:
    total = sum(lengths(call))
    measures = [total, total / len(call["turns"])]
    for speaker in ("customer", "agent"):
        seconds = sum(lengths(call, speaker))
        measures += [seconds / (total or 1), len(corpus.text(call, speaker)) / (seconds or np.inf)]
    return measures


def main(folder: Path) -> None:
    train, test = (corpus.read(folder / f"{split}.jsonl.gz") for split in ("train", "test"))
    calls = train + test
    edges = list(np.quantile([s for c in train for s in lengths(c)] or [0], np.arange(1, 6) / 6))
    views = []
    for texts in (
        [corpus.text(call, "customer") for call in calls],
        [corpus.text(call, "agent") for call in calls],
        [symbols(call, edges) for call in calls],
    ):
        counter = CountVectorizer(ngram_range=(1, 2), min_df=2, binary=True)
        views.append(counter.fit(texts[: len(train)]).transform(texts))
    views.append(sparse.csr_matrix([timing(call) for call in calls]))
    features = sparse.hstack(views, format="csr", dtype=np.float32)
    bounds = np.cumsum([0] + [view.shape[1] for view in views])

    started = time.perf_counter()
    model = MumboClassifier(n_estimators=1000, random_state=0)
    model.fit(features[: len(train)].tocsc(), [call["theme"] for call in train], bounds)
    seconds = time.perf_counter() - started
    error = corpus.error(list(model.predict(features[len(train) :])), test)
    print(f"MumboClassifier: {seconds:.1f} s, {len(model.estimators_)} rounds, error {error:.1f}%")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
