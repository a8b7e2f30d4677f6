"""Each sign's threshold, and which signs are too unreliable to count."""

import numpy as np
from scipy.special import expit, logit

from earlybell import Sign
from earlybell.reading import FOREIGN_SCORE, OUTPUTS, PRESENT
from earlybell.signs import CORE, SIGNS
from earlybell_convert.training.turns import Floats

THRESHOLDS = np.arange(0.3, 0.71, 0.05)
NEARLY_BEST = 0.04
# A line taken for foreign is not judged, so doubt favours English.
FOREIGN_THRESHOLD = 0.8
RELIABLE_F1 = 0.55
FEWEST_EXAMPLES = 8


def f1(found: np.ndarray, truth: np.ndarray) -> float:
    return float(2 * (found & truth).sum() / max(found.sum() + truth.sum(), 1))


def clear_f1(scores: Floats, labels: Floats, threshold: float = PRESENT) -> float:
    """Over the lines labelled 0 or 1: a line labelled 0.5 is right either way."""
    clear = labels != 0.5
    return f1(scores[clear] >= threshold, labels[clear] == 1)


def fit_offsets(scores: Floats, targets: Floats) -> list[float]:
    offsets = [0.0] * OUTPUTS
    for index in range(len(SIGNS)):
        # A new offender's wording scores lower than the tune split's, so the lowest good threshold wins.
        found = np.array([clear_f1(scores[:, index], targets[:, index], t) for t in THRESHOLDS])
        offsets[index] = round(-float(logit(THRESHOLDS[found >= found.max() - NEARLY_BEST][0])), 3)
    offsets[FOREIGN_SCORE] = round(-float(logit(FOREIGN_THRESHOLD)), 3)
    return offsets


def shifted(scores: Floats, offsets: list[float]) -> Floats:
    moved: Floats = expit(logit(scores) + np.array(offsets, np.float32))
    return moved


def diagnostic_signs(scores: Floats, targets: Floats) -> frozenset[Sign]:
    return frozenset(
        sign
        for index, sign in enumerate(SIGNS)
        if sign not in CORE
        and (
            (targets[:, index] == 1).sum() < FEWEST_EXAMPLES
            or clear_f1(scores[:, index], targets[:, index]) < RELIABLE_F1
        )
    )
