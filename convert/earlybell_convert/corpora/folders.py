"""Finds the corpora in the folders that a developer names."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from xml.etree.ElementTree import ParseError

from earlybell_convert.chat import Chat
from earlybell_convert.corpora.download import PJ, PUBLISHED, SMS, verified
from earlybell_convert.corpora.offenders import read_pan12, read_pj, read_pjz
from earlybell_convert.corpora.ordinary import read_conda, read_native, read_sms
from earlybell_convert.corpora.written import DATA, read_written
from earlybell_convert.errors import ConvertError
from earlybell_convert.labels import LABELS, read_labels, relabelled

PATTERNS = (*PUBLISHED, "PJZ*.txt", "PJZ*.json", "pan12*", "train/*.jsonl*", "evaluate/*.jsonl*")


def input_files(folders: Sequence[Path]) -> list[Path]:
    corpora = [path for folder in folders for pattern in PATTERNS for path in sorted(folder.glob(pattern))]
    return corpora + sorted(DATA.glob("*/*.txt"))


def read_corpora(folders: Sequence[Path]) -> list[Chat]:
    """Every chat, with its labels. Where two files hold one chat, as PJ and PJZ do, the first wins."""
    labels = read_labels(LABELS)
    chats: dict[str, Chat] = {}
    for folder in folders:
        try:
            found = list(_read_folder(folder))
        except (ValueError, KeyError, TypeError, OSError, EOFError, ParseError) as error:
            raise ConvertError(f"A corpus in {folder} is damaged: {error!r}") from error
        if not found:
            raise ConvertError(f"{folder} holds no corpus. Looked for: {', '.join(PATTERNS)}.")
        for chat in found:
            chats.setdefault(f"{chat.source}/{chat.id}", relabelled(chat, labels))
    return [
        *sorted(chats.values(), key=lambda chat: chat.source),
        *(relabelled(chat, labels) for chat in read_written()),
    ]


def _read_folder(folder: Path) -> Iterator[Chat]:
    if (folder / PJ).exists():
        yield from read_pj(verified(folder / PJ))
    for path in sorted([*folder.glob("PJZ*.txt"), *folder.glob("PJZ*.json")]):
        yield from read_pjz(path)
    if corpora := sorted(folder.glob("pan12*.xml")):
        lists = [*folder.glob("pan12*predators*.txt"), *folder.glob("pan12*problem1*.txt")]
        if not lists:
            raise ConvertError(
                f"{folder} has PAN12's XML but not its list of offenders (pan12*predators*.txt)."
            )
        offenders = frozenset(name for path in lists for name in path.read_text("utf-8-sig").split())
        for path in corpora:
            yield from read_pan12(path, offenders)
    if (folder / SMS).exists():
        yield from read_sms(verified(folder / SMS))
    yield from read_conda(
        verified(folder / name) for name in PUBLISHED if "CONDA" in name and (folder / name).exists()
    )
    for part in ("train", "evaluate"):
        for path in sorted(folder.glob(f"{part}/*.jsonl*")):
            yield from read_native(path, test=part == "evaluate")
