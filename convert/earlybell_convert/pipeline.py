"""The stages in order. A stage runs again only if its inputs, or an earlier stage's, have changed."""

import hashlib
import json
import time
from collections.abc import Callable
from pathlib import Path

from earlybell_convert.card import write_card
from earlybell_convert.corpora.corrections import CORRECTIONS, correction_files
from earlybell_convert.corpora.folders import input_files, read_corpora
from earlybell_convert.evaluation.figures import measure
from earlybell_convert.export import export_student
from earlybell_convert.fitting.calibration import calibrate
from earlybell_convert.gates import GATES, gate_values
from earlybell_convert.lexicon import common_words
from earlybell_convert.plots import draw
from earlybell_convert.progress import console
from earlybell_convert.training import stages as training
from earlybell_convert.training.checkpoint import Checkpoint
from earlybell_convert.work import Work


def _prepare(work: Work) -> None:
    chats = read_corpora(work.corpora)
    work.save("chats", chats)
    work.save("words", common_words(chats))


def _card(work: Work) -> None:
    figures = work.load("figures")
    gates = gate_values(figures, work.model)
    (work.model / GATES).write_bytes(json.dumps(gates, indent=1).encode() + b"\n")
    draw(figures, work.model)
    write_card(figures, gates, work.recipe, work.model)


def _hashed(paths: list[Path]) -> list[tuple[str, str]]:
    return [(path.name, hashlib.sha256(path.read_bytes()).hexdigest()) for path in paths]


def run(work: Work, redo: str | None, until: str) -> None:
    recipe = work.recipe
    files = [path for path in input_files(work.corpora) if path.parent != CORRECTIONS]
    stages: dict[str, tuple[Callable[[Work], None], object]] = {
        "prepare": (_prepare, _hashed(files)),
        "teacher": (training.teacher, (recipe.seed, recipe.teacher)),
        "transfer": (training.transfer, recipe.transfer),
        "student": (training.student, recipe.student),
        "correct": (training.correct, (recipe.correct, _hashed(correction_files()))),
        "export": (
            lambda work: export_student(Checkpoint.load(work.folder / "student.pt"), work.model),
            None,
        ),
        "calibrate": (calibrate, recipe.policy),
        "evaluate": (lambda work: work.save("figures", measure(work)), None),
        "card": (_card, None),
    }
    work.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    fingerprint = ""
    for index, (name, (stage, inputs)) in enumerate(stages.items()):
        fingerprint = hashlib.sha256(f"{fingerprint}{inputs!r}".encode()).hexdigest()
        if name != redo and work.is_done(name, fingerprint):
            console.print(f"{name}: already done")
        else:
            # Forgotten first, so that a run stopped halfway never leaves a stale stage looking done.
            for later in list(stages)[index:]:
                work.mark(later, "")
            start = time.monotonic()
            stage(work)
            work.mark(name, fingerprint)
            console.print(f"{name}: {time.monotonic() - start:.0f} s")
        if name == until:
            return
