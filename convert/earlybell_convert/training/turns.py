"""Chats as the network learns from them: prepared passages, each line with its targets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from earlybell.reading import (
    ADULT_SCORE,
    CONCERN_SCORE,
    FOREIGN_SCORE,
    INTENT_SCORES,
    INTENTS,
    OUTPUTS,
    RISK_SCORES,
    SIGN_SCORES,
)
from earlybell.signs import SIGNS
from earlybell.text import Preparer
from earlybell_convert.chat import CONTACT, Chat, Kind, Line

SEGMENT = 12
EDGE = 4
MOST_PASSAGES = 3

Floats = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Turn:
    """One line. Its signs are the strongest of any of its passages."""

    author: str
    passages: Sequence[str]
    target: Floats  # NaN where unknown

    @property
    def flagged(self) -> bool:
        return bool((self.target[SIGN_SCORES] > 0).any())


Segment = Sequence[Turn]


def unlabelled_turn(passage: str) -> Turn:
    return Turn(CONTACT, [passage], np.full(OUTPUTS, np.nan, np.float32))


def targets(chat: Chat) -> Floats:
    rows = np.full((len(chat.lines), OUTPUTS), np.nan, np.float32)
    if chat.kind is Kind.FOREIGN:
        rows[:, SIGN_SCORES], rows[:, FOREIGN_SCORE], rows[:, CONCERN_SCORE] = 0, 1, 0
        return rows
    for row, line in zip(rows, chat.lines, strict=True):
        row[CONCERN_SCORE] = _concern(chat, line)
        if line.adult is not None:
            row[ADULT_SCORE] = line.adult
        if line.label:
            row[SIGN_SCORES] = [line.label.signs.get(sign, 0) for sign in SIGNS]
            row[INTENT_SCORES] = [intent is line.label.intent for intent in INTENTS]
            row[FOREIGN_SCORE] = 0
    levels = [line.label.risk if line.label else None for line in chat.lines]
    if any(level is not None for level in levels):
        rows[:, RISK_SCORES] = fuzzy_risk(levels)
    return rows


def _concern(chat: Chat, line: Line) -> float:
    """Whether the line shows a sign and comes from an offender.

    His other lines and all the decoy's count as harmless, so the way that either types is of no help.
    """
    signs = line.label.signs if line.label else {}
    if chat.kind is Kind.OFFENDER and line.author != chat.child:
        return bool(signs) if line.label else np.nan
    if chat.kind is Kind.PATTERN:
        return max(signs.values(), default=0)
    # Abuse between adults says nothing about what is harmless to a child.
    if chat.kind is not Kind.OFFENDER and any(sign.serious and value == 1 for sign, value in signs.items()):
        return np.nan
    return np.nan if chat.kind is Kind.SINGLE and not line.label else 0


def fuzzy_risk(levels: Sequence[int | None]) -> Floats:
    """Ringenberg et al.'s trapezoid: full membership within a run of a level, fading over four lines."""
    crisp = np.array([[level == kind for kind in range(3)] for level in levels], np.float32)
    fuzzy = crisp.copy()
    for step in range(1, EDGE):
        faded = crisp * (EDGE - step) / EDGE
        fuzzy[step:] = np.maximum(fuzzy[step:], faded[:-step])
        fuzzy[:-step] = np.maximum(fuzzy[:-step], faded[step:])
    fuzzy[[level is None for level in levels]] = np.nan
    return fuzzy


def segments(chat: Chat, preparer: Preparer, *, labelled: bool) -> Iterator[Segment]:
    """Runs of neighbouring lines that are all labelled, or all not."""
    rows = targets(chat)
    for known, positions in groupby(range(len(rows)), key=lambda position: not np.isnan(rows[position, 0])):
        if known != labelled:
            continue
        turns = []
        for position in positions:
            line = chat.lines[position]
            if passages := preparer.passages(line.text):
                turns.append(Turn(line.author, passages[: MOST_PASSAGES if labelled else 1], rows[position]))
        for start in range(0, len(turns), SEGMENT):
            yield turns[start : start + SEGMENT]
