"""Prints the milliseconds that all-MiniLM-L6-v2 takes on onnxruntime, for up to 256 tokens.

Arguments: the encoder's folder, and a file with a text a line.
"""

import sys
import time
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer


def main(folder: Path, file: Path) -> None:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    graph = hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx")
    session = onnxruntime.InferenceSession(graph, options)
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(256)

    texts, started = file.read_text().splitlines(), time.perf_counter()
    for text in texts:
        ids = np.array([tokenizer.encode(text).ids])
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        session.run(None, inputs)[0].mean(axis=1)
    print(1000 * (time.perf_counter() - started) / len(texts))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
