"""Runs the network: each message is encoded once, and judged with the four before it."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from earlybell.bundle import Bundle, ModelError
from earlybell.reading import CONCERN_SCORE, FOREIGN_SCORE, INTENT_SCORES, SIGN_SCORES, WORDLESS, Reading
from earlybell.runtime import open_session
from earlybell.text import Preparer

CONTEXT = 4
MAX_TOKENS = 96
# When an author sends several messages in a row, each is read after this many tokens of those before
# it. So a sentence is whole again, however it was split.
LEAD = 10
# No message further back than this, among those with words, can change a reading.
REACH = CONTEXT + LEAD
# int8 kernels differ a little between processors; one that saturates is off by far more.
TOLERANCE = 0.15

Floats = NDArray[np.float32]


class Encoded(NamedTuple):
    reading: Reading
    embedding: Floats
    ids: Sequence[int]  # the tokens of its last passage


def next_lead(lead: Sequence[int], ids: Sequence[int]) -> list[int]:
    return [*lead, *ids][-LEAD:]


class Encoder:
    def __init__(self, bundle: Bundle) -> None:
        self._preparer = Preparer(bundle.words)
        self._offsets = np.array(bundle.offsets, np.float32)
        try:
            self._tokenizer = Tokenizer.from_str(bundle.tokenizer)
            self._session = open_session(bundle.network)
        except Exception as error:  # Neither library has a narrower base class.
            raise ModelError(f"The model cannot be loaded: {error}") from error
        self.width: int = next(
            item.shape[-1] for item in self._session.get_inputs() if item.name == "context"
        )
        for text, expected in bundle.references.items():
            if not np.allclose(Window(self).read("", text).scores, expected, atol=TOLERANCE):
                raise ModelError(
                    "The model gives wrong answers on this processor: it fails its reference texts."
                )

    def has_words(self, text: str) -> bool:
        return bool(self._preparer.passages(text))

    def encode(self, text: str, context: Floats, own: Sequence[bool], lead: Sequence[int]) -> Encoded | None:
        """None if the message has no words."""
        passages = self._preparer.passages(text)
        if not passages:
            return None
        feed: dict[str, object] = {
            "context": context,
            "own": np.array(own, np.float32),
            "offsets": self._offsets,
        }
        results = []
        for passage in passages:
            ids = self._tokenizer.encode(passage, add_special_tokens=False).ids
            # Only gibberish has this many pieces, but it must not hide the words after it.
            for start in range(0, len(ids), MAX_TOKENS):
                feed["lead"] = np.array(lead, np.int64)
                feed["ids"] = np.array(ids[start : start + MAX_TOKENS], np.int64)
                scores, embedding = self._session.run(None, feed)
                results.append(scores)
                lead = ()
        words = sum(passage.count(" ") + 1 for passage in passages)
        scores = results[0] if len(results) == 1 else _combine(np.array(results))
        return Encoded(Reading(scores.tolist(), words), embedding, ids)


def _combine(passages: Floats) -> Floats:
    """A long message shows any sign that an English passage shows, and is as its worst passage."""
    english = passages[passages[:, FOREIGN_SCORE] < 0.5]
    mostly_foreign = 2 * len(english) < len(passages)
    if not len(english) or (mostly_foreign and english[:, SIGN_SCORES].max() < 0.5):
        foreign: Floats = passages[passages[:, FOREIGN_SCORE].argmax()]
        return foreign
    scores: Floats = english[english[:, INTENT_SCORES.start].argmin()].copy()
    scores[SIGN_SCORES] = english[:, SIGN_SCORES].max(axis=0)
    scores[CONCERN_SCORE] = english[:, CONCERN_SCORE].max()
    return scores


class Window:
    """One chat's last four messages as embeddings, and its last few tokens. It lives in memory only."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._context = np.zeros((CONTEXT, encoder.width), np.float32)
        self._authors: deque[str | None] = deque([None] * CONTEXT, maxlen=CONTEXT)
        self._lead: Sequence[int] = ()

    def read(self, author: str, text: str) -> Reading:
        own = [author == earlier for earlier in self._authors]
        lead = self._lead if own[0] else ()
        encoded = self._encoder.encode(text, self._context, own, lead)
        if encoded is None:
            return WORDLESS
        self._context[1:] = self._context[:-1]
        self._context[0] = encoded.embedding
        self._authors.appendleft(author)
        self._lead = next_lead(lead, encoded.ids)
        return encoded.reading
