"""What is remembered of a contact: the signs seen and a few counters, never text or embeddings."""

import json
import math
from collections.abc import Collection, Mapping
from typing import NamedTuple

from earlybell.age import Tally
from earlybell.language import Words
from earlybell.reading import Intent
from earlybell.signs import Sign

FORMAT = 2
MAX_ENTRIES = 96
# Each sign's surest lines are safe from eviction, so a flood of one sign cannot push out another.
KEPT_PER_SIGN = 3


class Entry(NamedTuple):
    """One flagged line."""

    line: int  # the caller's evidence id
    position: int  # among this contact's lines
    time: float | None  # Unix seconds
    signs: Mapping[Sign, float]
    intent: Intent
    risk: float  # membership in high risk
    strategies: float  # their sum over the last three messages
    concern: float = 1.0


class Ledger(NamedTuple):
    entries: tuple[Entry, ...] = ()  # in order of arrival
    lines: int = 0
    ages: Tally = Tally()
    words: Words = Words()
    known: bool = False  # the parent knows this person

    def with_entry(self, entry: Entry) -> "Ledger":
        """An entry for a line already here, as after an edit, adds to that line's signs."""
        others = []
        for old in self.entries:
            if old.line == entry.line:
                signs = {
                    s: max(old.signs.get(s, 0), entry.signs.get(s, 0)) for s in {**old.signs, **entry.signs}
                }
                entry = entry._replace(signs=signs, concern=max(old.concern, entry.concern))
            else:
                others.append(old)
        if len(others) >= MAX_ENTRIES:
            others.remove(_most_expendable(others))
        return self._replace(entries=(*others, entry))

    def without(self, lines: Collection[int]) -> "Ledger":
        """Forget lines whose evidence has expired, or that the parent called a false alarm."""
        return self._replace(entries=tuple(entry for entry in self.entries if entry.line not in lines))

    def with_known(self, known: bool) -> "Ledger":
        return self._replace(known=known)

    def to_json(self) -> str:
        return json.dumps([FORMAT, *self], separators=(",", ":"))

    @classmethod
    def from_json(cls, saved: str | bytes) -> "Ledger":
        try:
            version, *fields = json.loads(saved)
            if version not in (1, FORMAT):
                raise ValueError(f"its format is {version!r}, and this version reads formats 1 and {FORMAT}")
            entries, lines, ages, words, known = fields
            if version == 1:
                entries = [[*entry, _concern_in_format_1(entry[3])] for entry in entries]
            return cls(
                tuple(_entry(*entry) for entry in entries),
                int(lines),
                Tally(*map(int, ages)),
                Words(*map(float, words)),
                bool(known),
            )
        except (ValueError, TypeError, AttributeError, LookupError) as error:
            raise ValueError(f"Cannot restore the ledger: {error}") from error


def _entry(
    line: int,
    position: int,
    time: float | None,
    signs: Mapping[str, float],
    intent: str,
    risk: float,
    strategies: float,
    concern: float,
) -> Entry:
    return Entry(
        int(line),
        int(position),
        None if time is None else float(time),
        {Sign(sign): float(strength) for sign, strength in signs.items()},
        Intent(intent),
        float(risk),
        float(strategies),
        float(concern),
    )


def _concern_in_format_1(signs: Mapping[str, float]) -> float:
    """It had none, and a line weighed its strength to the sixth power. This keeps that weight."""
    return round(math.pow(max(signs.values()), 2.5), 3)


def _most_expendable(entries: list[Entry]) -> Entry:
    """The oldest entry that is not among the surest of any sign."""
    by_sign: dict[Sign, list[tuple[float, int, int]]] = {}
    for entry in entries:
        for sign, strength in entry.signs.items():
            by_sign.setdefault(sign, []).append((min(strength, entry.concern), entry.position, entry.line))
    kept = {line for found in by_sign.values() for *_, line in sorted(found)[-KEPT_PER_SIGN:]}
    return next(entry for entry in entries if entry.line not in kept)
