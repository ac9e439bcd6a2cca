"""What the sections share: files, models, pinned commands and fair timing."""

import json
import os
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..peers import corpus
from ..peers.corpus import Call

Rows = Iterator[tuple[str, ...]]
PROBE = Path(os.environ["PROBE"])
CALLTHEME = PROBE.parent.parent / "calltheme"
PEERS = Path(os.environ["PEERS"])
CORES = sorted(os.sched_getaffinity(0))[:2]
MINUTE = "switchboard-minute"
METHODS = ("fusion", "linear", "mumbo", "sgmm")


def pinned(cores: list[int], *command: object) -> list[str]:
    return ["taskset", "-c", ",".join(map(str, cores)), *map(str, command)]


def run(*command: object, cores: list[int] = CORES[:1]) -> str:
    done = subprocess.run(pinned(cores, *command), capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{command}: {done.stderr}")
    return done.stdout


def probe(*arguments: object, cores: list[int] = CORES[:1]) -> Any:  # noqa: ANN401
    return json.loads(run(PROBE, *arguments, cores=cores))


def medians(*measures: Callable[[], float], rounds: int = 5) -> list[float]:
    """Takes the measures in turn, so that a busy spell on the machine hurts them alike."""
    results = [[measure() for measure in measures] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*results, strict=True)]


def figure(value: float, unit: str = "") -> str:
    """Three significant digits, or two below ten."""
    rounded = float(f"{value:.{3 if value >= 10 else 2}g}")
    return f"{rounded:,.0f} {unit}".strip() if rounded >= 100 else f"{rounded:g} {unit}".strip()


@dataclass
class Bench:
    corpora: Path
    scratch: Path

    def path(self, name: str = MINUTE, split: str = "train") -> Path:
        return self.corpora / name / f"{split}.jsonl.gz"

    def calls(self, name: str = MINUTE, split: str = "test") -> list[Call]:
        return corpus.read(self.path(name, split))

    def write(self, name: str, lines: list[str]) -> Path:
        (self.scratch / name).write_text("".join(line + "\n" for line in lines))
        return self.scratch / name

    def write_calls(self, name: str, calls: list[Call]) -> Path:
        compact = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False)
        return self.write(f"{name}.jsonl", [compact.encode(call) for call in calls])

    def model(self, method: str, calls: Path | None = None, *flags: object) -> Path:
        calls = calls or self.path()
        file = self.scratch / f"{calls.parent.name}-{calls.stem}-{method}-{len(flags)}.bin"
        if not file.exists():
            run(CALLTHEME, "train", calls, "-o", file, "--method", method, *flags, cores=CORES)
        return file

    def fasttext(self) -> Path:
        file = self.scratch / "fasttext.bin"
        if not file.exists():
            labelled = [corpus.labelled(call) for call in self.calls(split="train")]
            files = (
                "-input",
                self.write("fasttext.txt", labelled),
                "-output",
                file.with_suffix(""),
            )
            run("fasttext", "supervised", *files, "-lr", 1, "-epoch", 100, "-thread", 1)
        return file

    def timer(self, *command: object, cores: list[int] = CORES[:1]) -> Callable[[], float]:
        """The seconds that a whole command takes, with its output going to a file."""

        def seconds() -> float:
            with (self.scratch / "output").open("wb") as output:
                started = time.perf_counter()
                subprocess.run(pinned(cores, *command), stdout=output, stderr=output, check=True)
                return time.perf_counter() - started

        return seconds
