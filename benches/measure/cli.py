"""Whole commands, from file to file."""

from ..peers import corpus
from .bench import CALLTHEME, CORES, METHODS, Bench, Rows, figure, medians


def rows(bench: Bench) -> Rows:
    calls = bench.calls()
    many, some = bench.write_calls("many", calls * 100), bench.write_calls("some", calls * 4)
    tokens = bench.write("many.txt", [corpus.tokens(call) for call in calls * 100])

    def on_one_and_two(*command: object, rounds: int = 5) -> list[float]:
        timers = (bench.timer(CALLTHEME, *command, cores=CORES[:count]) for count in (1, 2))
        return medians(*timers, rounds=rounds)

    def row(name: str, one: float, two: float, unit: str, peer: str = "") -> tuple[str, ...]:
        return name, figure(one, unit), figure(two, unit), figure(one / two), peer

    yield "Command", "One core", "Two cores", "Gain", "`fasttext predict`, on ready tokens"
    for method in METHODS:
        file, count = (some, 4 * len(calls)) if method == "sgmm" else (many, 100 * len(calls))
        command = (CALLTHEME, "classify", "-m", bench.model(method), file)
        one, two, peer = medians(
            bench.timer(*command),
            bench.timer(*command, cores=CORES),
            bench.timer("fasttext", "predict", bench.fasttext(), tokens),
        )
        one, two, peer = 1e6 * one / count, 1e6 * two / count, 1e4 * peer / len(calls)
        versus = f"{figure(peer, 'µs')}: {figure(peer / one)} times ours"
        yield row(f"`classify`, {method}, a call", one, two, "µs", versus)

    default = ("-m", bench.model("fusion"), many)
    for name, verb in (
        ("classify --explain", ("classify", "--explain")),
        ("evaluate", ("evaluate",)),
    ):
        one, two = (
            1e4 * seconds / len(calls) for seconds in on_one_and_two(*verb, *default, rounds=3)
        )
        yield row(f"`{name}`, a call", one, two, "µs")
    for method in METHODS:
        train = ("train", bench.path(), "-o", bench.scratch / "trained.bin", "--method", method)
        one, two = on_one_and_two(*train, rounds=5 if method == "linear" else 1)
        yield row(f"`train`, {method}", one, two, "s")
    compare = ("compare", bench.path("airline"), "--test", bench.path("airline", "test"))
    one, two = on_one_and_two(*compare, rounds=1)
    yield row("`compare`, on `airline`", one, two, "s")
