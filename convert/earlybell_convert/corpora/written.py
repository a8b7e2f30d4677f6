"""The project's own model-written lines, in data/written and data/frozen."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from earlybell import Intent, Sign
from earlybell.signs import SEXUAL
from earlybell_convert.chat import CHILD, CONTACT, PIECE, Chat, Kind, Label, Line, Split, held_out
from earlybell_convert.errors import ConvertError
from earlybell_convert.labels import parse_signs

DATA = Path(__file__).parents[1] / "data"
TUNE = 0.1
# No corpus has both sides of a chat between friends or family, so more of these help to set the threshold.
TUNE_WHOLE_CHATS = 0.2

_APPROACH = {
    Sign.SECRECY,
    Sign.MEETING,
    Sign.SUPERVISION_CHECK,
    Sign.PLATFORM_MOVE,
    Sign.COERCION,
    Sign.EXTORTION,
    Sign.HARM_INCITEMENT,
    Sign.FAMILY_CRITICISM,
}
_PERSONAL = {Sign.PERSONAL_DETAILS, Sign.ADULT_AGE, Sign.IMAGE_REQUEST}
_HIGH = {Sign.MEETING, Sign.EXTORTION, Sign.HARM_INCITEMENT}
_LOW = {Sign.PERSONAL_DETAILS, Sign.ADULT_AGE, Sign.BRAGGING}
_ROW = re.compile(r"([AB]): (.+?)(?: \| ([a-z_:.\d ]+))?")
_AGE = re.compile(r"# age (\d+)")


def read_written(folders: Sequence[str] = ("written", "frozen"), tune: float = TUNE) -> Iterator[Chat]:
    for folder in folders:
        for path in sorted((DATA / folder).glob("*.txt")):
            for number, block in enumerate(re.split(r"\n\s*\n", path.read_text("utf-8").strip())):
                rows = block.splitlines()
                lines = [_line(path, row.strip()) for row in rows if not row.startswith("#")]
                if not lines:
                    continue
                share = TUNE_WHOLE_CHATS if len(lines) >= PIECE.start else tune
                # By content, so that adding lines to a file moves no other line between splits.
                split = Split.TEST if folder.startswith("frozen") else held_out(lines[-1].text, share)
                age = _AGE.match(rows[0])
                name = f"{folder}-{path.stem}-{number}"
                yield Chat(name, folder, _kind(path.stem), split, lines, age=int(age[1]) if age else None)


def _kind(name: str) -> Kind:
    if name.startswith("foreign"):
        return Kind.FOREIGN
    return Kind.LOOKALIKE if name.startswith("lookalike") else Kind.PATTERN


def _line(path: Path, row: str) -> Line:
    match = _ROW.fullmatch(row)
    if not match:
        raise ConvertError(f"{path}: expected 'A: text | signs', found {row!r}.")
    signs = parse_signs(match[3] or "", path)
    if signs.keys() & SEXUAL:
        raise ConvertError(f"{path}: written lines must never be sexual, and one is labelled so.")
    return Line(CONTACT if match[1] == "A" else CHILD, match[2], _label(signs))


def _label(signs: Mapping[Sign, float]) -> Label:
    """A written line's intent and risk level follow from its signs."""
    seen = signs.keys()
    intent = Intent.APPROACH if seen & _APPROACH else Intent.PERSONAL if seen & _PERSONAL else Intent.ORDINARY
    return Label(signs, intent, 2 if seen & _HIGH else 1 if seen - _LOW else 0)
