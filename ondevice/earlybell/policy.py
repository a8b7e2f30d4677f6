"""The level: a pure function of a contact's ledger and the child's age band."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto

from earlybell.age import Age, AgeTest
from earlybell.ledger import Ledger
from earlybell.pattern import Pattern, patterns
from earlybell.reading import PRESENT
from earlybell.signs import CORE, SERIOUS, Sign
from earlybell.trajectory import Trajectory


class Level(StrEnum):
    NONE = auto()
    WATCH = auto()
    UNJUDGED = auto()
    ALERT = auto()
    URGENT = auto()

    @property
    def rank(self) -> int:
        """For sorting, least concerning first. Levels themselves compare as strings."""
        return _RANKS[self]

    @property
    def alerts(self) -> bool:
        return self is Level.ALERT or self is Level.URGENT


_RANKS = {level: rank for rank, level in enumerate(Level)}


class AgeBand(StrEnum):
    UNDER_13 = auto()
    TEEN = auto()

    @classmethod
    def of(cls, age: int | None) -> "AgeBand":
        return cls.TEEN if age is not None and age >= 13 else cls.UNDER_13


@dataclass(frozen=True, slots=True)
class Verdict:
    level: Level = Level.NONE
    # From 0 to 1, and at least 0.5 exactly when the level alerts. It is not a probability.
    score: float = 0.0
    signs: Mapping[Sign, tuple[int, ...]] = field(default_factory=dict)  # the lines that count
    age: Age = Age.UNKNOWN
    trajectory: float = 0.0


CLEAR = 0.8
# A misread line often gets several signs, so a pattern within one line must be beyond doubt.
BEYOND_DOUBT = 0.95
SUSTAINED_LINES = 4
SEXUAL_IMAGE_REQUEST = (Sign.IMAGE_REQUEST, Sign.SEXUAL_TALK)
GETTING_ACQUAINTED = frozenset({Sign.PERSONAL_DETAILS, Sign.COMPLIMENTS})
EVERYDAY = GETTING_ACQUAINTED | {Sign.PLATFORM_MOVE}
# Without one of these, a teenager's pattern is what a first relationship looks like.
BEYOND_A_FIRST_RELATIONSHIP = SERIOUS | {Sign.GIFTS, Sign.ADULT_AGE}
# Relatives also give presents, collect a child and ask who is at home.
BEYOND_ACQUAINTANCE = SERIOUS | {Sign.SECRECY}


@dataclass(frozen=True, slots=True)
class Policy:
    weights: Mapping[str, float]  # of Pattern.features; none is negative
    threshold: float
    alone: Mapping[Sign, float]  # how sure one line must be to alert
    diagnostic: frozenset[Sign]  # too unreliable to enter a ledger
    trajectory: Trajectory
    age_test: AgeTest

    def judge(self, ledger: Ledger, band: AgeBand) -> Verdict:
        age = self.age_test.actor(ledger.ages)
        verdicts = [self._weigh(pattern, ledger, band, age) for pattern in patterns(ledger.entries)]
        quiet = Verdict(Level.UNJUDGED if ledger.words.foreign else Level.NONE, age=age)
        return max(verdicts, key=lambda verdict: (verdict.level.rank, verdict.score), default=quiet)

    def _weigh(self, pattern: Pattern, ledger: Ledger, band: AgeBand, age: Age) -> Verdict:
        features = pattern.features(self.trajectory)
        margin = sum(self.weights.get(name, 0) * value for name, value in features.items()) - self.threshold
        score = 1 / (1 + math.exp(-margin))
        grave = [sure for sign, needed in self.alone.items() if (sure := pattern.surest(sign)) >= needed]
        if (request := pattern.surest(*SEXUAL_IMAGE_REQUEST)) >= CLEAR:
            grave.append(request)
        if (pair := pattern.surest_pair()) >= BEYOND_DOUBT:
            score = max(score, pair)
        if grave or (score >= 0.5 and may_alert(pattern, band, known=ledger.known)):
            level = Level.URGENT if _is_urgent(pattern, age) else Level.ALERT
            score = max([score, *grave])
        else:
            notable = any(pattern.strongest(sign) >= PRESENT for sign in CORE)
            level = Level.UNJUDGED if ledger.words.foreign else Level.WATCH if notable else Level.NONE
            score = min(score, 0.49)
        signs = {sign: tuple(sorted(x.entry.line for x in found)) for sign, found in pattern.by_sign.items()}
        return Verdict(level, score, signs, age, features["trajectory"])


def may_alert(pattern: Pattern, band: AgeBand, *, known: bool = False) -> bool:
    """The promises that no fitted weight can override."""
    seen = {sign for sign in pattern.by_sign if pattern.strongest(sign) >= PRESENT}
    # A pattern is two signs that are more than affection or curiosity, or a serious sign twice,
    # or many lines of concern, with signs that are not all everyday ones.
    repeated = any(len(pattern.by_sign[sign]) > 1 for sign in seen & SERIOUS)
    of_concern = sum(one.entry.concern >= PRESENT for one in pattern.evidence)
    sustained = of_concern >= SUSTAINED_LINES and bool(seen - EVERYDAY)
    corroborated = len(pattern.evidence) > 1 or pattern.surest_pair() >= BEYOND_DOUBT
    varied = corroborated and len(seen - GETTING_ACQUAINTED) > 1
    if not (varied or repeated or sustained):
        return False
    if band is AgeBand.TEEN and not seen & BEYOND_A_FIRST_RELATIONSHIP:
        return False
    return not known or bool(seen & BEYOND_ACQUAINTANCE)


def _is_urgent(pattern: Pattern, age: Age) -> bool:
    def clear(*signs: Sign) -> bool:
        return all(pattern.strongest(sign) >= CLEAR for sign in signs)

    apparent_adult = age is Age.ADULT or clear(Sign.ADULT_AGE)
    return (
        clear(Sign.EXTORTION)
        or clear(Sign.HARM_INCITEMENT)
        or pattern.surest(*SEXUAL_IMAGE_REQUEST) >= PRESENT
        or (apparent_adult and clear(Sign.MEETING, Sign.SECRECY))
    )
