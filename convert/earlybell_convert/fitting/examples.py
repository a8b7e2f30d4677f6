"""The chats that the ledger's scoring is fitted on, none of them from the test split."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from earlybell.encoder import Encoder
from earlybell.reading import WORDLESS, Reading
from earlybell.signs import CORE, SERIOUS, Sign
from earlybell_convert.chat import CONTACT, PIECE, Chat, Kind, Line, Split
from earlybell_convert.replay import Recording, record

COMBINATIONS = 600
MOST_BETWEEN = 250

BySign = Mapping[Sign, Sequence[Reading]]


@dataclass(frozen=True)
class Examples:
    sittings: Sequence[Recording]
    patterns: Sequence[Recording]
    combinations: Sequence[Recording]
    lookalikes: Sequence[Recording]
    ordinary: Sequence[Recording]
    strays: Sequence[Recording]
    # Held out from the network's training too, so these alone set the threshold.
    unseen: Sequence[Recording]


def gather(chats: Sequence[Chat], encoder: Encoder, ordinary_lines: int, seed: int) -> Examples:
    rng = random.Random(seed)
    usable = [chat for chat in chats if chat.split is not Split.TEST]
    ordinary = [chat for chat in usable if chat.kind is Kind.ORDINARY]
    harmless = [chat for chat in usable if chat.kind in (Kind.ORDINARY, Kind.LOOKALIKE)]
    unseen = [piece for chat in harmless if chat.split is Split.TUNE for piece in chat.pieces()]
    seen = [piece for chat in ordinary if chat.split is Split.TRAIN for piece in chat.pieces()]
    rng.shuffle(seen)
    # Text messages between people who are close are the hardest, so they are never left out.
    seen.sort(key=lambda piece: piece.source != "sms")
    seen = [piece for piece in seen if (ordinary_lines := ordinary_lines - len(piece.lines)) >= 0]
    sittings = [chat for chat in usable if chat.kind is Kind.OFFENDER and len(chat.lines) >= PIECE.start]
    lookalikes = [
        chat for chat in usable if chat.kind is Kind.LOOKALIKE and 1 < len(chat.lines) < PIECE.start
    ]
    patterns = [chat for chat in usable if chat.split is Split.TUNE and _is_pattern(chat)]
    by_sign = _single_signs(usable, encoder)
    held_out = _both_ways(record(unseen, encoder, "Held-out ordinary chat"))
    return Examples(
        record(sittings, encoder, "Offenders' sittings"),
        record(patterns, encoder, "Brief patterns"),
        _combinations(by_sign, rng),
        record(lookalikes, encoder, "Look-alikes"),
        _both_ways(record(seen, encoder, "Ordinary chat")),
        _with_strays(held_out, by_sign, rng),
        held_out,
    )


def _is_pattern(chat: Chat) -> bool:
    labels = [line.label for line in chat.lines if line.label and line.author != chat.child]
    clear = {sign for label in labels for sign, value in label.signs.items() if value == 1 and sign in CORE}
    return chat.kind is Kind.PATTERN and len(clear) > 1


def _both_ways(recordings: list[Recording]) -> list[Recording]:
    """Either side of an ordinary chat may be the contact."""
    two_sided = [one for one in recordings if any(line.author == one.chat.child for line in one.chat.lines)]
    return recordings + [one.swapped() for one in two_sided]


def _single_signs(chats: Sequence[Chat], encoder: Encoder) -> BySign:
    """The readings of held-out written lines."""
    singles = [c for c in chats if c.kind is Kind.PATTERN and c.split is Split.TUNE and len(c.lines) == 1]
    by_sign = {
        sign: [
            Recording.of(c, encoder).readings[0]
            for c in singles
            if (x := c.lines[0].label) and x.signs.get(sign) == 1
        ]
        for sign in CORE
    }
    return {sign: readings for sign, readings in by_sign.items() if readings}


def _with_strays(pieces: Sequence[Recording], by_sign: BySign, rng: random.Random) -> list[Recording]:
    """Ordinary chat with one line misread as a clear sign, as happens in talk of an unfamiliar kind."""
    mistakes = [one for found in by_sign.values() for one in found if not one.signs.keys() & SERIOUS]
    recordings = []
    for piece in pieces if mistakes else ():
        readings = list(piece.readings)
        readings[rng.randrange(len(readings))] = rng.choice(mistakes)
        recordings.append(Recording(piece.chat, readings))
    return recordings


def _combinations(by_sign: BySign, rng: random.Random) -> list[Recording]:
    """Ledgers with two or three of today's signs, made of the readings of unrelated lines."""
    signs = list(by_sign)
    recordings = []
    for number in range(COMBINATIONS):
        chosen = rng.sample(signs, rng.choice([2, 3]))
        # A pattern must outlast small talk, so half of those with three signs are spread out.
        gap = rng.randrange(MOST_BETWEEN) if len(chosen) == 3 and rng.random() < 0.5 else 0
        readings = [reading for sign in chosen for reading in (rng.choice(by_sign[sign]), *[WORDLESS] * gap)]
        lines = [Line(CONTACT, "")] * len(readings)
        recordings.append(Recording(Chat(str(number), "written", Kind.PATTERN, Split.TUNE, lines), readings))
    return recordings
