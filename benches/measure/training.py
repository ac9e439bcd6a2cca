"""Training on one core: our whole command, calibration included, and the peer's fitting alone."""

import re
import sys

from .bench import CALLTHEME, MINUTE, PEERS, Bench, Rows, figure, medians, run


def rows(bench: Bench) -> Rows:
    def row(name: str, corpus: str, flags: str, peer: str, rounds: int) -> tuple[str, ...]:
        python = PEERS / "mumbo/bin/python" if peer == "mumbo" else sys.executable
        source = bench.corpora / corpus if peer == "mumbo" else bench.path(corpus)
        train = ("train", bench.path(corpus), "-o", bench.scratch / "trained.bin", *flags.split())
        ours, theirs = medians(
            bench.timer(CALLTHEME, *train),
            lambda: float(
                re.findall(r": (\S+) s", run(python, "-m", f"benches.peers.{peer}", source))[0]
            ),
            rounds=rounds,
        )
        peer = "`MumboClassifier`" if peer == "mumbo" else "scikit-learn"
        return name, figure(ours, "s"), f"{peer}: {figure(theirs, 's')}", figure(theirs / ours)

    yield "Training", "calltheme", "Peer", "Ratio"
    yield row("linear", MINUTE, "--method linear", "linear", 3)
    yield row("fusion", MINUTE, "", "linear", 3)
    yield row("fusion, on `switchboard`", "switchboard", "", "linear", 1)
    yield row("1,000 rounds of stumps", MINUTE, "--method mumbo --weak-learner stump", "mumbo", 1)
