"""A model folder: its files, checked against each other, and the policy that was fitted to them."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from earlybell.age import AgeTest
from earlybell.policy import Policy
from earlybell.signs import SIGNS, Sign
from earlybell.trajectory import Trajectory

BUNDLED = Path(__file__).parent / "model"
FORMAT = 2
CONFIG, NETWORK, TOKENIZER, WORDS = "config.json", "model.onnx", "tokenizer.json", "words.txt"


class ModelError(Exception):
    """The model cannot be used. The message says why."""


@dataclass(frozen=True, slots=True)
class Bundle:
    """All that the encoder needs."""

    network: bytes
    tokenizer: str
    words: Sequence[str]
    offsets: Sequence[float]  # added to the logits, to bring each threshold to 0.5
    references: Mapping[str, Sequence[float]]  # what these texts scored when the model was made


def load_model(folder: Path) -> tuple[str, Bundle, Policy]:
    """The model's id, its files and its policy."""
    try:
        config = json.loads(_read(folder / CONFIG))
        if config["format"] != FORMAT:
            raise ModelError(f"The model has format {config['format']}; this version reads format {FORMAT}.")
        if config["signs"] != list(SIGNS):
            raise ModelError("The model was trained for other signs than this version knows.")
        if config["id"] != config_id(config):
            raise ModelError(f"{folder / CONFIG} is damaged: its contents do not match its id.")
        network, tokenizer, words = (
            _checked(folder / name, config["sha256"][name]) for name in (NETWORK, TOKENIZER, WORDS)
        )
        bundle = Bundle(
            network, tokenizer.decode(), words.decode().split(), config["offsets"], config["references"]
        )
        return config["id"], bundle, _policy(config["policy"])
    except (ValueError, KeyError, TypeError) as error:
        raise ModelError(f"{folder / CONFIG} is damaged: {error!r}") from error


def config_id(config: Mapping[str, object]) -> str:
    """Covers the thresholds and, through their hashes, the other files."""
    contents = json.dumps({key: value for key, value in config.items() if key != "id"}, sort_keys=True)
    return hashlib.sha256(contents.encode()).hexdigest()[:12]


def _policy(saved: Mapping[str, Any]) -> Policy:
    steps = saved["trajectory"]
    return Policy(
        saved["weights"],
        saved["threshold"],
        {Sign(sign): strength for sign, strength in saved["alone"].items()},
        frozenset(map(Sign, saved["diagnostic"])),
        Trajectory(
            np.array(steps["inputs"]), np.array(steps["recurrent"]), np.array(steps["output"]), steps["bias"]
        ),
        AgeTest(**saved["age_test"]),
    )


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise ModelError(f"Cannot read {path}: {error.strerror}.") from error


def _checked(path: Path, expected: str) -> bytes:
    contents = _read(path)
    if hashlib.sha256(contents).hexdigest() != expected:
        raise ModelError(
            f"{path} is damaged, or belongs to another model: its hash is not the one in {CONFIG}."
        )
    return contents
