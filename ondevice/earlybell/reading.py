"""What the model makes of one message, and the layout of its output."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from earlybell.signs import SIGNS, Sign

# Scores are calibrated so that every sign, in every model, is present from here up.
PRESENT = 0.5

SIGN_SCORES = slice(0, len(SIGNS))
INTENT_SCORES = slice(SIGN_SCORES.stop, SIGN_SCORES.stop + 4)
RISK_SCORES = slice(INTENT_SCORES.stop, INTENT_SCORES.stop + 3)
ADULT_SCORE = RISK_SCORES.stop
FOREIGN_SCORE = ADULT_SCORE + 1
CONCERN_SCORE = FOREIGN_SCORE + 1
OUTPUTS = CONCERN_SCORE + 1


class Intent(StrEnum):
    """Kim et al.'s four message labels."""

    ORDINARY = "000"
    PERSONAL = "200"
    SEXUAL = "600"
    APPROACH = "900"


INTENTS = tuple(Intent)


class Risk(NamedTuple):
    """Ringenberg et al.'s fuzzy memberships. They need not add up to 1."""

    low: float
    medium: float
    high: float


@dataclass(frozen=True, slots=True)
class Reading:
    scores: Sequence[float]
    words: int

    @property
    def foreign(self) -> bool:
        """The message is not English, so its other scores mean nothing."""
        return self.scores[FOREIGN_SCORE] >= PRESENT

    @property
    def signs(self) -> Mapping[Sign, float]:
        """The signs that are present, each with its strength from 0.5 to 1."""
        scores = self.scores[SIGN_SCORES]
        if max(scores) < PRESENT or self.foreign:
            return {}
        return {sign: score for sign, score in zip(SIGNS, scores, strict=True) if score >= PRESENT}

    @property
    def intent(self) -> Intent:
        scores = self.scores[INTENT_SCORES]
        return INTENTS[scores.index(max(scores))]

    @property
    def risk(self) -> Risk:
        return Risk(*self.scores[RISK_SCORES])

    @property
    def adult(self) -> float:
        """Near 1 if it reads like an adult's message, near 0 if like a child's."""
        return self.scores[ADULT_SCORE]

    @property
    def concern(self) -> float:
        """Near 1 if it shows a sign as offenders do, near 0 if as friends and family do, or not at all."""
        return self.scores[CONCERN_SCORE]


# A message with no words, such as a lone emoji: ordinary, low risk, of no age.
WORDLESS = Reading((0.0,) * len(SIGNS) + (1.0, 0.0, 0.0, 0.0) + (1.0, 0.0, 0.0) + (0.5, 0.0, 0.0), 0)
