"""The latest round of labels and written lines, which the teacher has not learnt from."""

from collections.abc import Sequence
from pathlib import Path

from earlybell_convert.chat import Chat, Split
from earlybell_convert.corpora.written import DATA, read_written
from earlybell_convert.labels import read_labels, relabelled

CORRECTIONS = DATA / "corrections"
TUNE = 0.2


def correction_files() -> list[Path]:
    return sorted(CORRECTIONS.rglob("*.txt"))


def corrected(chats: Sequence[Chat]) -> list[Chat]:
    """The chats with this round's labels in place of any earlier ones, and its written chats after them."""
    labels = read_labels(CORRECTIONS / "labels")
    return [
        *(relabelled(chat, labels) if chat.split is Split.TRAIN else chat for chat in chats),
        *read_written([CORRECTIONS.name], TUNE),
    ]
