"""Labels of real lines, kept by hash so that the repository holds none of their text."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from earlybell import Intent, Sign
from earlybell_convert.chat import Chat, Label
from earlybell_convert.errors import ConvertError

LABELS = Path(__file__).parent / "data" / "labels"
RISKS = ("low", "medium", "high")


def line_key(chat: Chat, position: int) -> str:
    return hashlib.sha256(
        f"{chat.id}\n{position}\n{chat.lines[position].text}".encode(errors="replace")
    ).hexdigest()[:12]


def relabelled(chat: Chat, labels: Mapping[str, Label]) -> Chat:
    lines = [
        replace(line, label=label) if (label := labels.get(line_key(chat, position))) else line
        for position, line in enumerate(chat.lines)
    ]
    return replace(chat, lines=lines)


def parse_signs(written: str, path: Path) -> dict[Sign, float]:
    """From "secrecy meeting:0.5"."""
    signs = {}
    for item in written.split():
        name, _, value = item.partition(":")
        if name not in Sign.__members__.values() or value not in ("", "1", "0.5"):
            raise ConvertError(f"{path}: {item!r} is not a sign, or a sign followed by ':0.5'.")
        signs[Sign(name)] = float(value or 1)
    return signs


def read_labels(folder: Path) -> dict[str, Label]:
    """A row is a key alone (no sign, 000, low), or: key, intent, risk level, signs. Later files win."""
    labels = {}
    for path in sorted(folder.glob("*.txt")):
        for number, row in enumerate(path.read_text("utf-8-sig").splitlines(), 1):
            match row.split():
                case []:
                    pass
                case [key]:
                    labels[key] = Label({})
                case [key, intent, risk, *signs] if intent in Intent.__members__.values() and risk in RISKS:
                    labels[key] = Label(parse_signs(" ".join(signs), path), Intent(intent), RISKS.index(risk))
                case _:
                    raise ConvertError(
                        f"{path}, line {number}: expected a key, an intent, a risk level and signs."
                    )
    return labels


def write_labels(path: Path, labels: Mapping[str, Label]) -> None:
    rows = []
    for key, label in sorted(labels.items()):
        signs = [sign if value == 1 else f"{sign}:{value}" for sign, value in label.signs.items()]
        rows.append(key if label == Label({}) else " ".join([key, label.intent, RISKS[label.risk], *signs]))
    path.write_text("\n".join(rows) + "\n", "utf-8")
