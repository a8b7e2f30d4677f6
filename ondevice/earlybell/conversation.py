"""One chat, followed message by message: window, reading, ledger, verdict."""

from collections import deque
from collections.abc import Callable, MutableMapping
from dataclasses import dataclass
from datetime import datetime

from earlybell.age import Age, Pair, Tally
from earlybell.language import RECENT, Words
from earlybell.ledger import Entry, Ledger
from earlybell.policy import AgeBand, Level, Policy, Verdict
from earlybell.reading import Reading
from earlybell.strategies import SPAN, Strategies

MAX_CHARACTERS = 65_536
_NO_LEDGER = Ledger()
_MOST_VERDICTS_KEPT = 256


@dataclass(frozen=True, slots=True)
class Assessment:
    level: Level  # the conversation's: the highest reached so far
    line: int
    reading: Reading
    verdict: Verdict | None  # the author's, as of now; None unless the author is a contact
    entry: Entry | None  # set if this line entered the author's ledger
    recent: tuple[Reading, ...]  # the author's among the last three messages

    @property
    def strategies(self) -> Strategies:
        return Strategies.over(self.recent)


class Conversation:
    """Made by `Detector.conversation`. Not for use by two threads at once."""

    def __init__(
        self,
        read: Callable[[str, str], Reading],
        policy: Policy,
        child: str | None,
        band: AgeBand,
        ledgers: MutableMapping[str, Ledger],
    ) -> None:
        self.child = child
        self.band = band
        self.ledgers = ledgers
        self.messages = 0
        self._policy = policy
        self._read = read
        self._recent: deque[tuple[str, Reading]] = deque(maxlen=SPAN)
        self._child_ages = Tally()
        self._words = Words()
        self._highest = Level.NONE
        self._judged: dict[str, tuple[tuple[object, ...], Verdict]] = {}

    @property
    def level(self) -> Level:
        if not self._highest.alerts and (self.child is None or self._words.foreign):
            return Level.UNJUDGED
        return self._highest

    def add(
        self, author: str, text: str, time: datetime | None = None, *, line: int | None = None
    ) -> Assessment:
        """Judge the next message. `line` names it in verdicts, and defaults to its position from 1."""
        reading = self.remember(author, text)
        self.messages += 1
        line = self.messages if line is None else line
        recent = tuple(earlier for name, earlier in self._recent if name == author)
        verdict = entry = None
        if author == self.child:
            self._child_ages = self._policy.age_test.count(self._child_ages, reading.adult)
        elif self.child is not None:
            entry = self._record(author, recent, line, time)
            verdict = self.verdict(author)
            if verdict.level.rank > self._highest.rank and verdict.level is not Level.UNJUDGED:
                self._highest = verdict.level
        return Assessment(self.level, line, reading, verdict, entry, recent)

    def remember(self, author: str, text: str) -> Reading:
        """Take a message that was judged before as context only, as after a restart."""
        if len(text) > MAX_CHARACTERS:
            raise ValueError(f"The message has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}.")
        reading = self._read(author, text)
        self._recent.append((author, reading))
        return reading

    def verdict(self, contact: str) -> Verdict:
        ledger = self.ledgers.get(contact, _NO_LEDGER)
        # Most lines change nothing that the policy looks at.
        grounds = (ledger.entries, self.age(contact), ledger.words.foreign, ledger.known, self.band)
        judged = self._judged.get(contact)
        if judged is None or judged[0] != grounds:
            # A public chat can have any number of authors.
            if len(self._judged) >= _MOST_VERDICTS_KEPT:
                self._judged.clear()
            judged = self._judged[contact] = grounds, self._policy.judge(ledger, self.band)
        return judged[1]

    def age(self, author: str) -> Age:
        """Whether this author writes like an adult or a child. It is weak evidence."""
        ages = self._child_ages if author == self.child else self.ledgers.get(author, _NO_LEDGER).ages
        return self._policy.age_test.actor(ages)

    def pair(self, contact: str) -> Pair:
        return Pair.UNKNOWN if self.child is None else Pair.of([self.age(contact), self.age(self.child)])

    def _record(
        self, contact: str, recent: tuple[Reading, ...], line: int, time: datetime | None
    ) -> Entry | None:
        reading = recent[-1]
        old = self.ledgers.get(contact, _NO_LEDGER)
        ages = self._policy.age_test.count(old.ages, reading.adult)
        ledger = Ledger(old.entries, old.lines + 1, ages, old.words.after(reading, RECENT), old.known)
        self._words = self._words.after(reading)
        entry = None
        signs = {s: round(p, 3) for s, p in reading.signs.items() if s not in self._policy.diagnostic}
        if signs:
            entry = Entry(
                line,
                ledger.lines,
                None if time is None else time.timestamp(),
                signs,
                reading.intent,
                round(reading.risk.high, 2),
                Strategies.over(recent).total,
                round(reading.concern, 3),
            )
            ledger = ledger.with_entry(entry)
        self.ledgers[contact] = ledger
        return entry
