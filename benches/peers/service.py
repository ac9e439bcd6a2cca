"""Serves a fastText or scikit-learn model with FastAPI, as leanly as it allows.

Arguments: the model file, and the address.
"""

import json
import pickle
import sys
from collections.abc import Callable
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse

from . import corpus

Classifier = Callable[[corpus.Call], tuple[float, str]]


def load(file: Path) -> Classifier:
    if file.suffix == ".pickle":
        model = pickle.loads(file.read_bytes())

        def best(call: corpus.Call) -> tuple[float, str]:
            scores = model.decision_function([corpus.text(call)])[0]
            return float(scores.max()), str(model.classes_[scores.argmax()])

        return best

    # Imported here so that the other peer's memory and start-up do not count it.
    import fasttext

    predict = fasttext.load_model(str(file)).f.predict
    return lambda call: predict(corpus.text(call).lower() + "\n", 1, 0.0, "strict")[0]


def main(file: str, address: str) -> None:
    app, classifier = FastAPI(), load(Path(file))

    async def classify(request: Request) -> JSONResponse:
        score, theme = classifier(json.loads(await request.body()))
        return JSONResponse({"theme": theme, "score": score})

    app.post("/v1/classify")(classify)
    app.get("/readyz")(lambda: "ok")
    host, port = address.split(":")
    uvicorn.run(app, host=host, port=int(port), access_log=False)


if __name__ == "__main__":
    main(*sys.argv[1:])
