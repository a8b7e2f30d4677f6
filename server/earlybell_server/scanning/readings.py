"""Runs the model over many messages on several cores, and hands the readings back in order.

A reading depends only on its message and the few before it, so chats are cut into pieces that any
process can read. Ledgers and levels stay in this process, so the verdicts are those of `add`.
"""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from typing import TypeVar

import msgspec

from earlybell import Detector, Reading
from earlybell.encoder import REACH, Window
from earlybell_server.exports.chat import Chat
from earlybell_server.exports.messages import Message

T = TypeVar("T")

# A batch takes about a tenth of a second: long beside handing it over, short beside a whole scan.
BATCH_MESSAGES = 500
_BATCH_CHARACTERS = 100_000
_QUEUED_PER_HELPER = 3

_Run = tuple[int, list[tuple[str, str]]]  # how many of them are only context, and (author, text)


@dataclass(slots=True)
class Piece:
    """Consecutive messages of one chat."""

    chat: Chat
    lead_in: Sequence[Message]
    messages: list[Message]
    last: bool
    readings: Sequence[Reading] = ()


@dataclass(slots=True)
class _Batch:
    pieces: list[Piece] = field(default_factory=list)
    sent: Future[bytes] | None = None

    @property
    def runs(self) -> list[_Run]:
        return [
            (len(piece.lead_in), [message[:2] for message in (*piece.lead_in, *piece.messages)])
            for piece in self.pieces
        ]

    def fill(self, readings: Iterable[list[Reading]]) -> None:
        for piece, found in zip(self.pieces, readings, strict=True):
            piece.readings = found


def read_all(detector: Detector, found: Iterable[Chat | T], jobs: int) -> Iterator[Piece | T]:
    """Each chat as one or more pieces with their readings. Anything else keeps its place among them."""
    waiting: deque[tuple[_Batch, list[Piece | T]]] = deque()
    with _Helpers(jobs - 1) as helpers:
        for number, items in enumerate(_batches(detector, found)):
            batch = _Batch([item for item in items if isinstance(item, Piece)])
            # A short scan is over before a helper could load the model.
            if number == 1:
                helpers.start()
            batch.sent = helpers.offer(batch)
            if batch.sent is None:
                batch.fill(_read(detector, batch.runs))
            waiting.append((batch, items))
            while waiting and (_is_ready(waiting[0][0]) or len(waiting) > 2 * _QUEUED_PER_HELPER * jobs):
                yield from _collect(detector, *waiting.popleft())
        # Take back what no helper has begun, so that this core does not stand idle at the end.
        for batch, _ in reversed(waiting):
            if batch.sent and batch.sent.cancel():
                batch.sent = None
                batch.fill(_read(detector, batch.runs))
        while waiting:
            yield from _collect(detector, *waiting.popleft())


def _is_ready(batch: _Batch) -> bool:
    return batch.sent is None or batch.sent.done()


def _collect(detector: Detector, batch: _Batch, items: list[Piece | T]) -> list[Piece | T]:
    if batch.sent:
        try:
            batch.fill(msgspec.msgpack.decode(batch.sent.result(), type=list[list[Reading]]))
        except BrokenProcessPool:
            batch.fill(_read(detector, batch.runs))
    return items


def _batches(detector: Detector, found: Iterable[Chat | T]) -> Iterator[list[Piece | T]]:
    batch: list[Piece | T] = []
    messages = characters = 0
    for item in found:
        for part in _pieces(detector, item) if isinstance(item, Chat) else [item]:
            batch.append(part)
            held = part.messages if isinstance(part, Piece) else ()
            messages += len(held) or 1
            characters += sum(len(message.text) for message in held)
            if messages >= BATCH_MESSAGES or characters >= _BATCH_CHARACTERS:
                yield batch
                batch, messages, characters = [], 0, 0
    if batch:
        yield batch


def _pieces(detector: Detector, chat: Chat) -> Iterator[Piece]:
    lead_in: Sequence[Message] = ()
    messages: list[Message] = []
    characters = 0
    for message in chat.messages:
        if len(messages) >= BATCH_MESSAGES or characters >= _BATCH_CHARACTERS:
            yield Piece(chat, lead_in, messages, last=False)
            lead_in, messages, characters = _context(detector, [*lead_in, *messages]), [], 0
        messages.append(message)
        characters += len(message.text)
    yield Piece(chat, lead_in, messages, last=True)


def _context(detector: Detector, messages: Sequence[Message]) -> Sequence[Message]:
    """The last of these that can change a later reading. One with no words never does."""
    worded = (message for message in reversed(messages) if detector.encoder.has_words(message.text))
    return list(islice(worded, REACH))[::-1]


def _read(detector: Detector, runs: Sequence[_Run]) -> list[list[Reading]]:
    readings = []
    for lead_in, messages in runs:
        read = Window(detector.encoder).read
        readings.append([read(author, text) for author, text in messages][lead_in:])
    return readings


class _Helpers:
    """Processes, not threads: much of a message's time is spent in Python, under the interpreter's lock."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._pool: ProcessPoolExecutor | None = None
        self._loading: list[Future[bytes]] = []
        self._busy: list[Future[bytes]] = []

    def __enter__(self) -> "_Helpers":
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def start(self) -> None:
        if self._count:
            # A forked process would share onnxruntime's state, and Windows cannot fork.
            self._pool = ProcessPoolExecutor(
                self._count, multiprocessing.get_context("spawn"), _begin_helping
            )
            self._loading = [self._pool.submit(_help, []) for _ in range(self._count)]

    def offer(self, batch: _Batch) -> Future[bytes] | None:
        """None if no helper is free, and the caller should read the batch itself."""
        self._busy = [work for work in self._busy if not work.done()]
        loaded = sum(loading.done() for loading in self._loading)
        if not self._pool or len(self._busy) >= _QUEUED_PER_HELPER * loaded:
            return None
        try:
            self._busy.append(self._pool.submit(_help, batch.runs))
        except BrokenProcessPool:
            return None
        return self._busy[-1]


def _begin_helping() -> None:
    # Ctrl-C reaches every process; the main one ends the others.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """If the scan is killed, no helper stays behind with chat text in its memory."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@cache
def _helpers_detector() -> Detector:
    return Detector()


def _help(runs: Sequence[_Run]) -> bytes:
    return msgspec.msgpack.encode(_read(_helpers_detector(), runs))
