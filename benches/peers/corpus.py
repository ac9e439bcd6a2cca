"""Reads calls for the peers."""

import gzip
import json
import re
from pathlib import Path
from typing import Any

Call = dict[str, Any]


def read(path: Path) -> list[Call]:
    """Reads gzipped JSON Lines."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def text(call: Call, speaker: str | None = None) -> str:
    """All that one speaker said, or everyone."""
    return " ".join(t["text"] for t in call["turns"] if speaker in (None, t.get("speaker")))


def tokens(call: Call) -> str:
    """Its words in lower case, with spaces between."""
    return " ".join(re.findall(r"[\w']+", text(call).lower()))


def label(call: Call) -> str:
    """Its theme, as fastText writes one."""
    return f"__label__{call['theme'].replace(' ', '_')}"


def labelled(call: Call) -> str:
    """A line for fastText to train on."""
    return f"{label(call)} {tokens(call)}"


def error(predicted: list[str], calls: list[Call]) -> float:
    """The percentage of wrong answers."""
    wrong = sum(theme != call["theme"] for theme, call in zip(predicted, calls, strict=True))
    return 100 * wrong / len(calls)
