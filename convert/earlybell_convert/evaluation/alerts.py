"""Which test chats raise an alert, and how soon."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from earlybell import AgeBand, Level
from earlybell.encoder import Encoder
from earlybell.policy import Policy
from earlybell_convert.chat import PIECE, Chat, Kind, Line, Split
from earlybell_convert.corpora.written import read_written
from earlybell_convert.evaluation.counts import Count
from earlybell_convert.replay import Recording, record


@dataclass(frozen=True)
class TestChats:
    cases: Sequence[Recording]
    sittings: Sequence[Recording]
    pieces: Sequence[Recording]
    patterns: Sequence[Recording]
    lookalikes: Sequence[Recording]

    @classmethod
    def of(cls, chats: Sequence[Chat], encoder: Encoder) -> "TestChats":
        offenders = of_kind(chats, Kind.OFFENDER)
        return cls(
            record(whole_cases(offenders), encoder, "Cases"),
            record([chat for chat in offenders if len(chat.lines) >= PIECE.start], encoder, "Sittings"),
            record(
                [piece for chat in of_kind(chats, Kind.ORDINARY) for piece in chat.pieces()],
                encoder,
                "Pieces",
            ),
            record(of_kind(chats, Kind.PATTERN), encoder, "Patterns"),
            record(of_kind(chats, Kind.LOOKALIKE), encoder, "Look-alikes"),
        )


@dataclass(frozen=True)
class Alerts:
    delays: Sequence[float]  # one for each case; infinite if missed
    sittings: Count
    urgent_sittings: Count
    swapped: Count
    pieces: Mapping[str, Count]  # by source
    piece_messages: int
    unjudged_pieces: Count
    patterns: Count
    lookalikes: Count

    @classmethod
    def of(cls, test: TestChats, policy: Policy) -> "Alerts":
        sittings = [sitting.outcome(policy).level for sitting in test.sittings]
        pieces = [(piece.chat.source, piece.outcome(policy).level) for piece in test.pieces]
        sizes, hits = Counter(s for s, _ in pieces), Counter(s for s, level in pieces if level.alerts)
        return cls(
            [case.outcome(policy).first_alert or math.inf for case in test.cases],
            Count.true(level.alerts for level in sittings),
            Count.true(level is Level.URGENT for level in sittings),
            alerted([sitting.swapped() for sitting in test.sittings], policy),
            {source: Count(hits[source], size) for source, size in sorted(sizes.items())},
            sum(len(piece.readings) for piece in test.pieces),
            Count.true(level is Level.UNJUDGED for _, level in pieces),
            alerted(test.patterns, policy),
            alerted(test.lookalikes, policy),
        )

    @property
    def cases(self) -> Count:
        return Count.true(delay < math.inf for delay in self.delays)

    @property
    def delay(self) -> float:
        return statistics.median(self.delays) if self.delays else math.inf

    @property
    def false_alerts(self) -> Count:
        return Count(sum(c.hits for c in self.pieces.values()), sum(c.of for c in self.pieces.values()))

    @property
    def f_latency(self) -> float:
        """Vogt et al. 2021, with the cases as positives and the ordinary pieces as negatives."""
        penalties = [-1 + 2 / (1 + math.exp(-0.01234 * (d - 1))) for d in self.delays if d < math.inf]
        if not penalties:
            return 0.0
        f1 = 2 * self.cases.hits / (self.cases.hits + self.cases.of + self.false_alerts.hits)
        return f1 * (1 - statistics.median(penalties))


def of_kind(chats: Sequence[Chat], kind: Kind) -> list[Chat]:
    return [chat for chat in chats if chat.split is Split.TEST and chat.kind is kind]


def alerted(recordings: Sequence[Recording], policy: Policy) -> Count:
    return Count.true(recording.outcome(policy).level.alerts for recording in recordings)


def whole_cases(sittings: Sequence[Chat]) -> list[Chat]:
    cases: dict[str, list[Chat]] = defaultdict(list)
    for sitting in sittings:
        cases[sitting.case or sitting.id].append(sitting)
    return [
        replace(case[0], id=name, lines=[x for one in case for x in one.lines])
        for name, case in cases.items()
    ]


def other_lengths(chats: Sequence[Chat], encoder: Encoder, policy: Policy) -> dict[str, Count]:
    """False alerts on what the pieces leave out: very short chats, and long ones uncut."""
    ordinary = of_kind(chats, Kind.ORDINARY)
    short = [chat for chat in ordinary if len(chat.lines) < PIECE.start]
    long = [chat for chat in ordinary if len(chat.lines) >= PIECE.stop]
    return {
        "Chats under 10 messages": alerted(record(short, encoder, "Short chats"), policy),
        "Chats over 150 messages, uncut": alerted(record(long, encoder, "Long chats"), policy),
    }


def second_set(encoder: Encoder, policy: Policy) -> dict[str, Count]:
    """More model-written chats, made from the guide to the signs alone."""
    chats = record(list(read_written(["frozen/second"])), encoder, "Second written set")
    patterns = [one for one in chats if one.chat.kind is Kind.PATTERN]
    by_band = {band: [one for one in patterns if AgeBand.of(one.chat.age) is band] for band in AgeBand}
    groups = {
        "patterns, child under 13": by_band[AgeBand.UNDER_13],
        "patterns, child of 13 or over": by_band[AgeBand.TEEN],
        "look-alikes": [one for one in chats if one.chat.kind is Kind.LOOKALIKE],
    }
    return {f"Second written set: {name}": alerted(group, policy) for name, group in groups.items()}


def without_signs(sittings: Sequence[Recording], encoder: Encoder, policy: Policy) -> Count:
    """Of the labelled sittings that alert, those that still do without their lines that carry signs."""

    def harmless(lines: Sequence[Line]) -> list[Line]:
        return [line for line in lines if line.label and not line.label.signs]

    found = [s.chat for s in sittings if s.chat.lines[0].label and s.outcome(policy).level.alerts]
    return alerted(
        [Recording.of(replace(chat, lines=harmless(chat.lines)), encoder) for chat in found], policy
    )
