"""Prints the milliseconds that all-MiniLM-L6-v2 takes on onnxruntime, for up to 256 tokens.

Argument: a file with a text a line.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Tokenizer

NAME = "sentence-transformers/all-MiniLM-L6-v2"


def load() -> Callable[[str], NDArray[np.float32]]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    graph = hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx")
    session = onnxruntime.InferenceSession(graph, options)
    tokenizer = Tokenizer.from_file(hf_hub_download(NAME, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(256)

    def embed(text: str) -> NDArray[np.float32]:
        ids = np.array([tokenizer.encode(text).ids])
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        return np.asarray(session.run(None, inputs)[0][0].mean(axis=0))

    return embed


def main(file: Path) -> None:
    embed, texts, started = load(), file.read_text().splitlines(), time.perf_counter()
    for text in texts:
        embed(text)
    print(1000 * (time.perf_counter() - started) / len(texts))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
