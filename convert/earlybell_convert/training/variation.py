"""Misspells, splits and pads training lines, those with signs and those without alike.

A word may be respelt, but is never swapped for a synonym: that would paraphrase the offenders' sexual lines.
"""

import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from earlybell.reading import CONCERN_SCORE, FOREIGN_SCORE, SIGN_SCORES
from earlybell.text.passages import PASSAGE_WORDS
from earlybell_convert.training.turns import SEGMENT, Segment, Turn, unlabelled_turn

MOST_WORDS_SPLIT = 20
_SHORT = {
    "to": ["2"],
    "too": ["2", "to"],
    "for": ["4"],
    "you": ["ya", "your"],
    "your": ["ya", "yo", "you are", "you"],
}
_SKIPPED = frozenset({"?", "a", "the", "are", "do", "is", "will"})
_FILLERS = (
    "lol",
    "ok",
    "hey",
    "so",
    "btw",
    "lah",
    "bro",
    "omg",
    "hmm",
    "well",
    "oh",
    "yes",
    "fr",
    "and",
    "like",
)


class Variation:
    def __init__(self, segments: Sequence[Segment], rng: random.Random) -> None:
        self._rng = rng
        self._harmless = [
            turn.passages[0]
            for segment in segments
            for turn in segment
            if not turn.flagged and turn.target[FOREIGN_SCORE] == 0
        ]

    def epoch(self, segments: Sequence[Segment]) -> list[Segment]:
        """Every segment once, varied."""
        return self.strung([[self.vary(turn) for turn in segment] for segment in segments])

    def strung(self, segments: Sequence[Segment]) -> list[Segment]:
        """Shuffled, with short segments end to end, so that a sign is learnt after unrelated talk too."""
        strung: list[Segment] = []
        parts = [part for segment in segments for part in self._regrouped(segment)]
        for segment in self._rng.sample(parts, len(parts)):
            names = dict(
                zip(dict.fromkeys(t.author for t in segment), self._rng.sample("ab", 2), strict=False)
            )
            turns = [
                Turn(names.get(turn.author, turn.author), turn.passages, turn.target) for turn in segment
            ]
            if (
                strung
                and len(strung[-1]) <= SEGMENT
                and 2 * len(turns) < SEGMENT
                and self._rng.random() < 0.8
            ):
                strung[-1] = [*strung[-1], *turns]
            else:
                strung.append(turns)
        return strung

    def vary(self, turn: Turn, often: float = 1.0) -> Turn:
        if len(turn.passages) > 1:
            return turn
        words = self._mistype(turn.passages[0].split())
        draw = self._rng.random() / often
        if draw < 0.1 and 3 <= len(words) <= MOST_WORDS_SPLIT:
            return self._split(turn, words)
        if draw < 0.2 and turn.target[FOREIGN_SCORE] != 1:
            other = self._rng.choice(self._harmless).split()[: max(PASSAGE_WORDS - len(words), 0)]
            words = other + words if self._rng.random() < 0.6 else words + other
        return replace(turn, passages=[" ".join(words)])

    def excerpt(self, turn: Turn) -> Turn:
        """A run of the line's words. Its score shows which of them carry the sign."""
        words = turn.passages[0].split()
        length = self._rng.randint((len(words) + 2) // 3, max(len(words) - 1, 1))
        start = self._rng.randint(0, len(words) - length)
        return unlabelled_turn(" ".join(words[start : start + length]))

    def _regrouped(self, segment: Segment) -> list[Segment]:
        """The foreign examples all take turns, while in real chat one author sends several in a row."""
        if segment[0].target[FOREIGN_SCORE] != 1:
            return [segment]
        turns = [replace(turn, author=self._rng.choice("aaab")) for turn in segment]
        cut = self._rng.randrange(len(turns))
        return [part for part in (turns[:cut], turns[cut:]) if part]

    def _mistype(self, words: list[str]) -> list[str]:
        if self._rng.random() < 0.5:
            return words
        typed = []
        for word in words:
            draw = self._rng.random()
            if word in _SHORT and draw < 0.25:
                typed.append(self._rng.choice(_SHORT[word]))
            elif word.endswith("ing") and draw < 0.3:
                typed.append(word[:-1])
            elif len(word) > 4 and draw < 0.04:
                place = self._rng.randrange(1, len(word) - 1)
                typed.append(
                    word[:place] + word[place + 1] + self._rng.choice(["", word[place]]) + word[place + 2 :]
                )
            elif word not in _SKIPPED or draw > (0.6 if word == "?" else 0.15):
                typed.append(word)
        if self._rng.random() < 0.2:
            typed.insert(self._rng.choice([0, len(typed)]), self._rng.choice(_FILLERS))
        return typed or words

    def _split(self, turn: Turn, words: list[str]) -> Turn:
        count = min(self._rng.choice([1, 1, 1, 2, 2, 3, 6]), len(words) - 1)
        cuts = [0, *sorted(self._rng.sample(range(1, len(words)), count)), len(words)]
        target = np.full_like(turn.target, np.nan)
        target[SIGN_SCORES] = turn.target[SIGN_SCORES]
        target[CONCERN_SCORE] = turn.target[CONCERN_SCORE]
        if turn.target[FOREIGN_SCORE] == 0:
            target[FOREIGN_SCORE] = 0
        return Turn(turn.author, [" ".join(words[a:b]) for a, b in pairwise(cuts)], target)
