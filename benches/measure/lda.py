"""Our LDA sampler beside MALLET and tomotopy: the same tokens and priors, one core each."""

import json
import re
import subprocess
import time
from collections import Counter
from pathlib import Path

import numpy as np
import tomotopy
from numpy.typing import NDArray

from ..peers import corpus
from .bench import CORES, MINUTE, PROBE, Bench, Rows, figure, pinned

Counts = NDArray[np.float64]
Calls = list[list[int]]
SWEEPS, CONCENTRATION, BETA, REPEATS = 1000, 5.0, 0.01, 10
SEEDS = (1, 2)


def tokens(folder: Path) -> tuple[Calls, Calls, int]:
    """Both splits as word numbers, keeping words found in 2 to 15% of the training calls."""
    train, test = (
        [re.findall(r"[a-z']+", corpus.text(call).lower()) for call in corpus.read(folder / name)]
        for name in ("train.jsonl.gz", "test.jsonl.gz")
    )
    frequency = Counter(word for call in train for word in set(call))
    kept = sorted(word for word, calls in frequency.items() if 2 <= calls <= 0.15 * len(train))
    ids = {word: number for number, word in enumerate(kept)}
    train_ids, test_ids = ([[ids[w] for w in c if w in ids] for c in s] for s in (train, test))
    return train_ids, test_ids, len(ids)


def perplexity(counts: Counts, calls: Calls) -> float:
    """Fits each call's mixture on its even tokens and scores the odd ones."""
    phi = (counts + BETA) / (counts + BETA).sum(axis=1, keepdims=True)
    logs: list[float] = []
    for call in calls:
        seen, theta = phi[:, call[::2]], np.full(len(phi), 1 / len(phi))
        for _ in range(30):
            theta = theta * (seen @ (1 / (theta @ seen))) + CONCENTRATION / len(phi)
            theta /= theta.sum()
        logs.extend(np.log(theta @ phi[:, call[1::2]]))
    return float(np.exp(-np.mean(logs)))


def timed(command: str, folder: Path) -> tuple[float, bytes]:
    started = time.perf_counter()
    done = subprocess.run(
        pinned(CORES[:1], *command.split()), cwd=folder, check=True, capture_output=True
    )
    return time.perf_counter() - started, done.stdout


def ours(folder: Path, counts: Counts, seed: int) -> tuple[float, float]:
    seconds, output = timed(f"{PROBE} lda train test {len(counts)} {SWEEPS} {seed}", folder)
    result = json.loads(output)
    for topic, words in enumerate(result["counts"]):
        for word, count in words:
            counts[topic, word] = count
    return seconds, result["infer"]


def mallet(folder: Path, counts: Counts, seed: int) -> tuple[float, float]:
    read = "mallet import-file --keep-sequence --token-regex [0-9]+ --line-regex (.*) --data 1"
    timed(f"{read} --name 0 --label 0 --input train --output train.m", folder)
    timed(f"{read} --name 0 --label 0 --input test --output test.m --use-pipe-from train.m", folder)
    seconds, _ = timed(
        f"mallet train-topics --input train.m --num-topics {len(counts)} --num-iterations {SWEEPS}"
        f" --alpha {CONCENTRATION} --beta {BETA} --show-topics-interval 0 --random-seed {seed}"
        " --word-topic-counts-file counts --inferencer-filename inferencer",
        folder,
    )
    for line in (folder / "counts").read_text().splitlines():
        _, word, *entries = line.split()
        for topic, count in (entry.split(":") for entry in entries):
            counts[int(topic), int(word)] = int(count)
    infer = "mallet infer-topics --input test.m --inferencer inferencer --output-doc-topics out"
    calls = len((folder / "test").read_text().splitlines())
    return seconds, 1e6 * timed(f"{infer} --doc-topics-max 5", folder)[0] / calls


def tomoto(folder: Path, counts: Counts, seed: int) -> tuple[float, float]:
    topics = len(counts)
    model = tomotopy.LDAModel(k=topics, alpha=CONCENTRATION / topics, eta=BETA, seed=seed)
    model.optim_interval = 0
    for line in (folder / "train").read_text().splitlines():
        model.add_doc(line.split())
    started = time.perf_counter()
    model.train(SWEEPS, workers=1)
    seconds = time.perf_counter() - started
    words = [int(word) for word in model.used_vocabs]
    for call in model.docs:
        np.add.at(counts, (call.topics, [words[word] for word in call.words]), 1)
    return seconds, float("nan")


def rows(bench: Bench) -> Rows:
    train, test, words = tokens(bench.corpora / MINUTE)
    for name, calls in (("train", train), ("test", test * REPEATS)):
        bench.write(name, [" ".join(map(str, call)) for call in calls if call])

    yield "100 / 1,000 topics", "Training, s", "Inferring a call, µs", "Held-out perplexity"
    for name, sampler in (("calltheme", ours), ("MALLET", mallet), ("tomotopy", tomoto)):
        means = []
        for topics in (100, 1000):
            runs = []
            for seed in SEEDS:
                counts = np.zeros((topics, words))
                runs.append((*sampler(bench.scratch, counts, seed), perplexity(counts, test)))
            means.append(np.mean(runs, axis=0))
        cells = (f"{figure(few)} / {figure(many)}" for few, many in zip(*means, strict=True))
        yield name, *("" if "nan" in cell else cell for cell in cells)
