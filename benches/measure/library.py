"""The library on one core, across sizes of call and of model."""

import json
import random
from pathlib import Path

from ..peers import corpus
from ..peers.corpus import Call
from .bench import METHODS, Bench, Rows, figure, probe

EXAMPLES = Path("examples")


def joined(calls: list[Call]) -> Call:
    """One call after another, as one."""
    turns: list[Call] = []
    for call in calls:
        at = max((turn["end"] for turn in turns[-5:]), default=0)
        turns += [{**t, "start": t["start"] + at, "end": t["end"] + at} for t in call["turns"]]
    return {"turns": turns}


def deepgram(call: Call) -> Call:
    words = [
        {"word": word.lower(), "punctuated_word": word, "confidence": 0.97}
        | {"start": t["start"], "end": t["end"], "speaker": int(t["speaker"] == "agent")}
        for t in call["turns"]
        for word in t["text"].split()
    ]
    alternative = {"transcript": corpus.text(call), "words": words}
    return {"results": {"channels": [{"alternatives": [alternative]}]}}


def amazon(call: Call) -> Call:
    items = [
        {"type": "pronunciation", "alternatives": [{"confidence": "0.97", "content": word}]}
        | {"start_time": str(t["start"]), "end_time": str(t["end"]), "speaker_label": t["speaker"]}
        for t in call["turns"]
        for word in t["text"].split()
    ]
    return {"results": {"transcripts": [{"transcript": corpus.text(call)}], "items": items}}


def rows(bench: Bench) -> Rows:
    minutes, whole = bench.calls(), bench.calls("switchboard")
    lengths = {
        "One line": [{"turns": [max(c["turns"], key=lambda t: len(t["text"]))]} for c in minutes],
        "A minute": minutes,
        "A whole call": whole,
        "Ten minutes": [joined(minutes[at : at + 10]) for at in range(0, 500, 10)],
        "Two hours": [joined(minutes[at : at + 120]) for at in range(0, 480, 120)],
    }
    work = [(name, calls, bench.path()) for name, calls in lengths.items()]
    # Each sample call is answered by a model that has seen only the others.
    for name, language in (("English", "en"), ("French", "fr")):
        lines = (EXAMPLES / f"transit-{language}.jsonl").read_text().splitlines()
        training = bench.write(f"{language}.jsonl", lines[::3] + lines[1::3])
        work.append((f"{name}, 8 themes", [json.loads(line) for line in lines[2::3]], training))
    # These themes mean nothing. Only MuMBo's time shows it: its words never win a round.
    shuffled = random.Random(1).sample(bench.calls(split="train"), 1000)
    for themes in (100, 1000):
        relabelled = [{**call, "theme": f"t{at % themes}"} for at, call in enumerate(shuffled)]
        training = bench.write_calls(f"themes-{themes}", relabelled)
        work.append((f"A minute, {themes:,} themes", minutes, training))

    yield "µs a call, plain / `explain`", "Words", *METHODS
    for name, calls, training in work:
        file = bench.write_calls("work", calls)
        times = (probe("classify", bench.model(method, training), file) for method in METHODS)
        words = sum(len(corpus.text(call).split()) for call in calls) / len(calls)
        cells = (f"{figure(time['plain'])} / {figure(time['explain'])}" for time in times)
        yield name, f"{words:,.0f}", *cells

    call = lengths["Ten minutes"][0]
    for name, vendor in (("Amazon", amazon), ("Deepgram", deepgram)):
        time = probe("read", bench.write("vendor.json", [json.dumps(vendor(call))]))
        cell = f"{figure(time['read'])}; a JSON `Value`: {figure(time['value'])}"
        yield f"Reading {name}'s words", f"{len(corpus.text(call).split()):,}", cell, "", "", ""
