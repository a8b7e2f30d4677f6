"""The stages that a GPU speeds up."""

from earlybell.text import Preparer
from earlybell_convert.chat import Split
from earlybell_convert.corpora.corrections import corrected, correction_files
from earlybell_convert.held_out import HeldOut
from earlybell_convert.training import correction
from earlybell_convert.training.checkpoint import Checkpoint
from earlybell_convert.training.student import distil
from earlybell_convert.training.teacher import train_teacher
from earlybell_convert.training.transfer import build_transfer
from earlybell_convert.work import Work


def teacher(work: Work) -> None:
    _keep(
        work,
        "teacher",
        train_teacher(work.chats, Preparer(work.words), work.recipe.teacher, work.recipe.seed),
    )


def transfer(work: Work) -> None:
    trained = Checkpoint.load(work.folder / "teacher.pt")
    work.save(
        "transfer", build_transfer(trained, work.chats, work.words, work.recipe.transfer, work.recipe.seed)
    )


def student(work: Work) -> None:
    trained = Checkpoint.load(work.folder / "teacher.pt")
    distilled = distil(trained, work.load("transfer"), work.words, work.recipe.student, work.recipe.seed)
    distilled.save(work.folder / "distilled.pt")


def correct(work: Work) -> None:
    distilled, recipe = Checkpoint.load(work.folder / "distilled.pt"), work.recipe
    if correction_files():
        chats, scored = corrected(work.chats), work.load("transfer")
        correction.correct(distilled, chats, scored, Preparer(work.words), recipe.correct, recipe.seed)
    _keep(work, "student", distilled)


def _keep(work: Work, name: str, checkpoint: Checkpoint) -> None:
    checkpoint.save(work.folder / f"{name}.pt")
    preparer = Preparer(work.words)
    scores = {
        s: HeldOut.of(work.chats, s).float_scores(checkpoint, preparer) for s in (Split.TUNE, Split.TEST)
    }
    work.save(f"{name}-scores", scores)
