"""A model with an encoder, beside that encoder alone on onnxruntime. One core each."""

import json
import sys

from huggingface_hub import hf_hub_download

from ..peers import corpus
from ..peers.encoder import NAME
from .bench import CALLTHEME, MINUTE, Bench, Rows, figure, medians, probe, run

FILES = "config modules 1_Pooling/config sentence_bert_config tokenizer"


def rows(bench: Bench) -> Rows:
    folder = bench.scratch / "encoder"
    for file in [f"{name}.json" for name in FILES.split()] + ["model.safetensors"]:
        hf_hub_download(NAME, file, local_dir=folder)

    yield "Corpus", "Consulted", "Mean time a call", "onnxruntime", "Ratio", "Our encoder alone"
    for name in (MINUTE, "airline", "banking77"):
        yield row(bench, name, str(folder))


def row(bench: Bench, name: str, folder: str) -> tuple[str, ...]:
    model, test = (
        bench.model("fusion", bench.path(name), "--encoder", folder),
        bench.path(name, "test"),
    )
    answers = map(json.loads, run(CALLTHEME, "classify", "-m", model, test).splitlines())
    consulted = [answer["contributions"][-1]["score"] != 0 for answer in answers]
    lines = [" ".join(corpus.text(call).split()) for call in bench.calls(name)[::5]]
    texts = bench.write("texts", lines)
    ours, peer, alone = medians(
        lambda: float(probe("classify", model, test)["plain"]) / 1000,
        lambda: float(run(sys.executable, "-m", "benches.peers.encoder", texts)),
        lambda: float(probe("encode", folder, texts)) / 1000,
        rounds=3,
    )
    share = f"{sum(consulted) / len(consulted):.0%}"
    return (
        name,
        share,
        figure(ours, "ms"),
        figure(peer, "ms"),
        figure(peer / ours),
        figure(alone, "ms"),
    )
