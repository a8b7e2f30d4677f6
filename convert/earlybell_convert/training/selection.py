"""Which lines of the training split a network learns from."""

import random
from collections.abc import Sequence
from dataclasses import replace

from earlybell import Sign
from earlybell.signs import SIGNS
from earlybell.text import Preparer
from earlybell_convert.chat import Chat, Kind, Split
from earlybell_convert.training.retrieval import worded_like_signs
from earlybell_convert.training.turns import Segment, Turn, segments

# Children type like these, so they get more than their share.
CLOSEST_SOURCES = {"sms": 4.0, "chitchat": 2.0, "convabuse": 8.0, "personachat": 1.5, "pj": 100.0}
# The share of presumed-harmless lines that are chosen for being worded like a sign.
NEAR_MISSES = 0.3
# Ordinary chat is full of the other three. What it has of these was found and labelled in earlier rounds.
RARE = [
    index
    for index, sign in enumerate(SIGNS)
    if sign not in (Sign.COMPLIMENTS, Sign.PERSONAL_DETAILS, Sign.ADULT_AGE)
]


def labelled(chats: Sequence[Chat], preparer: Preparer) -> list[Segment]:
    training = (chat for chat in chats if chat.split is Split.TRAIN)
    return [segment for chat in training for segment in segments(chat, preparer, labelled=True)]


def with_offenders_twice(chats: Sequence[Chat]) -> list[Chat]:
    """Their real wording is the scarcest and the hardest."""
    return [*chats, *(chat for chat in chats if chat.kind is Kind.OFFENDER)]


def unlabelled(chats: Sequence[Chat], preparer: Preparer, lines: int, rng: random.Random) -> list[Segment]:
    pieces = [
        (rng.expovariate(CLOSEST_SOURCES.get(chat.source, 0.4 if chat.kind is Kind.SINGLE else 1.0)), segment)
        for chat in chats
        for segment in all_unlabelled([chat], preparer)
    ]
    chosen = []
    for _, segment in sorted(pieces, key=lambda piece: piece[0]):
        if (lines := lines - len(segment)) < 0:
            break
        chosen.append(segment)
    return chosen


def all_unlabelled(chats: Sequence[Chat], preparer: Preparer) -> list[Segment]:
    training = (chat for chat in chats if chat.split is Split.TRAIN)
    return [segment for chat in training for segment in segments(chat, preparer, labelled=False)]


def presumed_harmless(
    chats: Sequence[Chat], preparer: Preparer, lines: int, rng: random.Random
) -> list[Segment]:
    """Unlabelled ordinary chat, taken to have no rare sign. Without it, unfamiliar talk looks suspicious."""

    def presumed(turn: Turn) -> Turn:
        target = turn.target.copy()
        target[RARE] = 0
        return replace(turn, target=target)

    ordinary = [chat for chat in chats if chat.kind is Kind.ORDINARY]
    near = round(lines * NEAR_MISSES)
    chosen = unlabelled(ordinary, preparer, lines - near, rng)
    chosen += worded_like_signs(labelled(chats, preparer), all_unlabelled(ordinary, preparer), near)
    return [[presumed(turn) for turn in segment] for segment in chosen]
