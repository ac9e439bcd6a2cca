"""Each server on one core with its default settings, and its client on another."""

import json
import os
import pickle
import re
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..peers import linear
from .bench import (
    CALLTHEME,
    CORES,
    METHODS,
    PROBE,
    Bench,
    Rows,
    figure,
    medians,
    pinned,
    probe,
    run,
)

SECONDS = 2
CLIENT = CORES[1:]
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@dataclass
class Server:
    address: str
    pid: int
    start_up: float

    @contextmanager
    def awake(self) -> Iterator[None]:
        """Servers share a core, so each is stopped while it is not being measured."""
        os.kill(self.pid, signal.SIGCONT)
        yield
        os.kill(self.pid, signal.SIGSTOP)

    def rate(self, bodies: Path, route: str = "/v1/classify", connections: int = 16) -> float:
        script, url = Path(__file__).with_name("post.lua"), f"http://{self.address}{route}"
        load = ("-t1", f"-c{connections}", f"-d{SECONDS}s", "-s", script, url, "--", bodies)
        with self.awake():
            report = run("wrk", *load, cores=CLIENT)
        if "Non-2xx" in report:
            raise RuntimeError(report)
        return float(re.findall(r"Requests/sec: *(\S+)", report)[0])

    def p99(self, bodies: Path) -> float:
        """At half of the rate that it has just managed, as a shared machine's speed drifts."""
        rate = self.rate(bodies) / 2
        with self.awake(), core_kept_awake():
            return float(probe("paced", self.address, bodies, rate, SECONDS, cores=CLIENT)) / 1000

    def megabytes(self) -> float:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) * 1024 / 1e6


@contextmanager
def core_kept_awake() -> Iterator[None]:
    """A virtual core that went idle can take milliseconds to wake, which would hide the servers."""
    spin = ("timeout", 5 * SECONDS, "chrt", "--idle", 0, "sh", "-c", "while :; do :; done")
    with subprocess.Popen(pinned(CORES[:1], *spin)) as spinner:
        try:
            yield
        finally:
            spinner.terminate()


@contextmanager
def serving(*command: object) -> Iterator[Server]:
    """Starts a command that takes its address last, and waits until it is ready."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    started = time.perf_counter()
    with subprocess.Popen(pinned(CORES[:1], *command, address), stderr=subprocess.DEVNULL) as child:
        try:
            while child.poll() is None:
                with suppress(OSError), DIRECT.open(f"http://{address}/readyz"):
                    break
                time.sleep(0.001)
            child.send_signal(signal.SIGSTOP)
            yield Server(address, child.pid, time.perf_counter() - started)
        finally:
            child.kill()


def start_up(*command: object) -> float:
    with serving(*command) as server:
        return 1000 * server.start_up


def rows(bench: Bench) -> Rows:
    calls = bench.calls()
    bodies, saved = bench.write_calls("bodies", calls), bench.scratch / "scikit-learn.pickle"
    saved.write_bytes(pickle.dumps(linear.fit(bench.calls(split="train"))))
    python = (sys.executable, "-m", "benches.peers.service")
    commands: dict[str, tuple[object, ...]] = {
        **{m: (CALLTHEME, "serve", "--models", bench.model(m), "--listen") for m in METHODS},
        "FastAPI, fastText": (*python, bench.fasttext()),
        "FastAPI, scikit-learn": (*python, saved),
    }
    start_ups = medians(*(partial(start_up, *command) for command in commands.values()), rounds=3)
    with ExitStack() as stack:
        servers = [stack.enter_context(serving(*command)) for command in commands.values()]
        bare = stack.enter_context(serving(PROBE, "bare"))
        ceiling, explained, *rates = medians(
            partial(bare.rate, bodies),
            partial(servers[0].rate, bodies, "/v1/classify?explain"),
            *(partial(server.rate, bodies) for server in servers),
        )
        sizes = [server.megabytes() for server in servers]
        waits = medians(*(partial(server.p99, bodies) for server in servers))
        batch = bench.write("batch", [json.dumps(calls, separators=(",", ":"))])
        [batches] = medians(partial(servers[0].rate, batch, "/v1/classify/batch", 2), rounds=3)

    def speed(name: str, rate: float) -> tuple[str, ...]:
        return name, figure(rate), figure(rate / rates[len(METHODS)]), figure(rate / ceiling)

    yield "Server", "Calls a second", "× fastText", "× ceiling", "p99", "Memory", "Start-up"
    for name, rate, wait, size, start in zip(commands, rates, waits, sizes, start_ups, strict=True):
        yield *speed(name, rate), figure(wait, "ms"), figure(size, "MB"), figure(start, "ms")
    yield *speed("fusion, with `explain`", explained), "", "", ""
    yield *speed(f"fusion, batches of {len(calls)}", batches * len(calls)), "", "", ""
    yield *speed("The ceiling: axum, only parsing", ceiling), "", "", ""
