"""The five-message context of the chats in use. It lives in memory only, and is rebuilt from neighbours."""

from collections import OrderedDict, deque
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from earlybell import Assessment, Detector, Ledger
from earlybell.encoder import CONTEXT
from earlybell_server.ingest.capture import MAX_MESSAGES

CHILD = "child"
NEIGHBOURS = 12
_CHATS = 256
# A whole request, so that a browser which tired of waiting for one does not have it all read again.
_REMEMBERED = MAX_MESSAGES


@dataclass(frozen=True, slots=True)
class Utterance:
    author: str
    text: str
    identity: int  # a full-strength hash of the row and its wording, which never reaches the disk


class Context:
    def __init__(self, detector: Detector, age: int | None) -> None:
        self._detector = detector
        self._age = age
        self._ledgers: dict[str, Ledger] = {}
        self._window: deque[int] = deque(maxlen=CONTEXT)
        self._handled: deque[int] = deque(maxlen=_REMEMBERED)
        self._conversation = detector.conversation(CHILD, age, self._ledgers)

    def has_handled(self, utterance: Utterance) -> bool:
        return utterance.identity in reversed(self._handled)

    def judge(
        self,
        utterance: Utterance,
        earlier: Sequence[Utterance],
        *,
        live: bool,
        ledger: Ledger,
        time: datetime,
        line: int,
    ) -> tuple[Assessment, Ledger]:
        """The assessment, and what the author's ledger would become. `earlier` are the rows above."""
        expected = [before.identity for before in earlier[-CONTEXT:]]
        follows = list(self._window)[-len(expected) :] == expected if expected else live
        if not follows:
            self._conversation = self._detector.conversation(CHILD, self._age, self._ledgers)
            self._window.clear()
            for before in earlier[-NEIGHBOURS:]:
                self._conversation.remember(before.author, before.text)
                self._window.append(before.identity)
        self._ledgers[utterance.author] = ledger
        assessment = self._conversation.add(utterance.author, utterance.text, time, line=line)
        self._window.append(utterance.identity)
        self.note(utterance)
        return assessment, self._ledgers.pop(utterance.author)

    def note(self, utterance: Utterance) -> None:
        self._handled.append(utterance.identity)

    def forget(self) -> None:
        self._handled = deque(maxlen=_REMEMBERED)


class Contexts:
    """The most recently used. Only the holder of the database's turn may touch them."""

    def __init__(self, detector: Detector) -> None:
        self._detector = detector
        self._recent: OrderedDict[tuple[int, int | None], Context] = OrderedDict()

    def of(self, chat: int, age: int | None) -> Context:
        context = self._recent.pop((chat, age), None) or Context(self._detector, age)
        self._recent[chat, age] = context
        if len(self._recent) > _CHATS:
            self._recent.popitem(last=False)
        return context
