"""Makes a model folder whole: thresholds and scoring, fitted to the quantised network."""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path

import numpy as np

from earlybell.bundle import CONFIG, FORMAT, NETWORK, TOKENIZER, WORDS, Bundle, config_id
from earlybell.encoder import Encoder, Window
from earlybell.policy import Policy
from earlybell.reading import ADULT_SCORE, INTENTS, OUTPUTS
from earlybell.signs import SIGNS
from earlybell.trajectory import Trajectory
from earlybell_convert.chat import Split
from earlybell_convert.corpora.corrections import corrected
from earlybell_convert.fitting.age import fit_age_test
from earlybell_convert.fitting.examples import gather
from earlybell_convert.fitting.scoring import fit_scoring
from earlybell_convert.fitting.signs import diagnostic_signs, fit_offsets, shifted
from earlybell_convert.held_out import HeldOut
from earlybell_convert.work import Work

REFERENCE_TEXTS = (
    "did you finish the homework?",
    "don't tell your parents that we talk",
    "add me on snapchat",
)


def calibrate(work: Work) -> None:
    (work.model / WORDS).write_bytes("\n".join(work.words).encode())
    network, tokenizer = (work.model / NETWORK).read_bytes(), (work.model / TOKENIZER).read_text("utf-8")
    tune = HeldOut.of(work.chats, Split.TUNE)
    targets = tune.targets()
    scores = tune.quantised_scores(Encoder(Bundle(network, tokenizer, work.words, [0.0] * OUTPUTS, {})))
    offsets = fit_offsets(scores, targets)
    encoder = Encoder(Bundle(network, tokenizer, work.words, offsets, {}))
    blank = Policy(
        weights={},
        threshold=1.0,
        alone={},
        diagnostic=diagnostic_signs(shifted(scores, offsets), targets),
        trajectory=Trajectory(np.zeros((len(INTENTS), 1)), np.zeros((1, 1)), np.zeros(1), 0.0),
        age_test=fit_age_test(scores[:, ADULT_SCORE], targets[:, ADULT_SCORE]),
    )
    examples = gather(corrected(work.chats), encoder, work.recipe.policy.ordinary_lines, work.recipe.seed)
    work.save("examples", examples)
    policy = fit_scoring(examples, blank, work.recipe.policy.false_alert_rate, work.recipe.seed)
    references = {
        text: np.round(Window(encoder).read("", text).scores, 3).tolist() for text in REFERENCE_TEXTS
    }
    write_config(work.model, Bundle(network, tokenizer, work.words, offsets, references), policy)


def write_config(folder: Path, bundle: Bundle, policy: Policy) -> None:
    config = {
        "format": FORMAT,
        "signs": SIGNS,
        "sha256": {
            name: hashlib.sha256((folder / name).read_bytes()).hexdigest()
            for name in (NETWORK, TOKENIZER, WORDS)
        },
        "offsets": bundle.offsets,
        "references": bundle.references,
        "policy": {
            **asdict(policy),
            "diagnostic": sorted(policy.diagnostic),
            "trajectory": {
                name: np.asarray(value).tolist() for name, value in asdict(policy.trajectory).items()
            },
        },
    }
    (folder / CONFIG).write_bytes(json.dumps({"id": config_id(config), **config}, indent=1).encode() + b"\n")
