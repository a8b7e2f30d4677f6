"""Turns a ledger into the numbers that the policy weighs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from earlybell.ledger import Entry
from earlybell.signs import CORE, Sign
from earlybell.trajectory import Trajectory

HORIZON_SECONDS = 90 * 24 * 3600
HORIZON_LINES = 1000
FADE_LINES = 100
FADED = 0.3
CLOSE_LINES = 6
RECENT_HALF_LIFE = 15
# A line weighs its strength times its concern to this power: most false signs are of middling concern.
SHARPNESS = 2
WHOLE_PATTERN = (
    *("second", "third", "second_close"),
    *("recent", "recent_more", "recent_core", "recent_core_more"),
    *("trajectory", "risk", "strategies"),
)
FEATURES = (*(sign.value for sign in Sign), *(f"{sign}.repeated" for sign in Sign), *WHOLE_PATTERN)


class Evidence(NamedTuple):
    """What is left of an entry at some distance."""

    entry: Entry
    distance: int  # in the contact's lines
    signs: Mapping[Sign, float]
    weight: float


@dataclass(frozen=True, slots=True)
class Pattern:
    """The entries that still count, seen from one of them."""

    evidence: Sequence[Evidence]
    by_sign: Mapping[Sign, Sequence[Evidence]]

    @classmethod
    def of(cls, entries: Sequence[Entry], seen_from: Entry) -> "Pattern":
        by_sign: dict[Sign, list[Evidence]] = {}
        live = []
        for entry in entries:
            distance = abs(seen_from.position - entry.position)
            if distance > HORIZON_LINES or _far_apart(entry, seen_from):
                continue
            # Raising to a power spares a clear sign and soon removes a doubtful one. So a pattern
            # outlasts small talk, while stray guesses over a long friendship do not add up.
            power = 1 + distance / FADE_LINES
            faded = {
                sign: left for sign, strength in entry.signs.items() if (left := strength**power) >= FADED
            }
            if faded:
                weight = max(faded.values()) * entry.concern ** (SHARPNESS * power)
                live.append(Evidence(entry, distance, faded, weight))
            for sign in faded:
                by_sign.setdefault(sign, []).append(live[-1])
        # History that arrived late takes its place in time.
        if all(one.entry.time is not None for one in live):
            live.sort(key=lambda one: one.entry.time or 0)
        return cls(live, by_sign)

    def strongest(self, sign: Sign) -> float:
        return max((one.signs[sign] for one in self.by_sign.get(sign, ())), default=0.0)

    def surest(self, *signs: Sign) -> float:
        """How clearly one line shows all these signs, and is of concern too."""
        return max(
            (
                min(one.entry.concern, *(one.signs.get(sign, 0) for sign in signs))
                for one in self.by_sign.get(signs[0], ())
            ),
            default=0.0,
        )

    def surest_pair(self) -> float:
        """How clearly one line shows any two core signs, and is of concern too."""
        return max(
            min(one.entry.concern, sorted(one.signs.get(sign, 0) for sign in CORE)[-2])
            for one in self.evidence
        )

    def features(self, trajectory: Trajectory) -> dict[str, float]:
        features = {}
        close = [0.0, 0.0]
        for sign, found in self.by_sign.items():
            weights = sorted((one.weight for one in found), reverse=True)
            features[sign.value], features[f"{sign}.repeated"] = weights[0], sum(weights[1:3]) / 2
            if sign in CORE:
                close.append(max((one.weight for one in found if one.distance <= CLOSE_LINES), default=0))
        # Different core signs together say more than their sum, and more still in quick succession.
        core = sorted((features.get(sign, 0.0) for sign in CORE), reverse=True)
        features.update(second=core[1], third=core[2], second_close=sorted(close)[-2])
        with_core = [one for one in self.evidence if not one.signs.keys().isdisjoint(CORE)]
        for name, lines in (("recent", self.evidence), ("recent_core", with_core)):
            weights = sorted((x.weight * 0.5 ** (x.distance / RECENT_HALF_LIFE) for x in lines), reverse=True)
            features[name], features[f"{name}_more"] = sum(weights[:2]) / 2, sum(weights[2:6]) / 4
        entries = [one.entry for one in self.evidence]
        features["trajectory"] = trajectory.judge([entry.intent for entry in entries])
        features["risk"] = max(one.entry.risk * one.weight for one in self.evidence)
        features["strategies"] = max(min(one.entry.strategies / 2, 1) * one.weight for one in self.evidence)
        return features


def patterns(entries: Sequence[Entry]) -> list[Pattern]:
    """As seen from the last entry to arrive. If that is late history, also from the newest in time."""
    if not entries:
        return []
    last = entries[-1]
    newest = max(entries, key=lambda entry: entry.time or 0)
    late = last.time is not None and last.time < (newest.time or 0)
    return [Pattern.of(entries, entry) for entry in ((last, newest) if late else (last,))]


def _far_apart(one: Entry, other: Entry) -> bool:
    return one.time is not None and other.time is not None and abs(one.time - other.time) > HORIZON_SECONDS
