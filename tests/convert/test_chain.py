"""The whole chain on the tiny recipe, with no offender corpus."""

import json

import numpy as np
import pytest
from click.testing import CliRunner

from earlybell import Detector, Sign
from earlybell.bundle import BUNDLED, CONFIG, NETWORK
from earlybell.signs import SIGNS
from earlybell.text import Preparer
from earlybell_convert.chat import CHILD, CONTACT, Chat, Kind, Label, Line, Split
from earlybell_convert.fitting.signs import shifted
from earlybell_convert.held_out import HeldOut
from earlybell_convert.recipe import CorrectionRecipe, load_recipe
from earlybell_convert.training.checkpoint import Checkpoint
from earlybell_convert.training.correction import correct
from earlybell_convert.work import Work
from earlybell_server.cli import main
from support.lines import small_talk


def convert(*options):
    return CliRunner().invoke(main, ["convert", *map(str, options)])


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    corpora, work = tmp_path_factory.mktemp("corpora"), tmp_path_factory.mktemp("work")
    messages = [{"author": "ab"[index % 2], "text": text} for index, text in enumerate(small_talk(12))]
    for part in ("train", "evaluate"):
        (corpora / part).mkdir()
        rows = (json.dumps({"id": f"{part}{number}", "messages": messages}) for number in range(20))
        (corpora / part / f"{part}.jsonl").write_text("\n".join(rows))
    options = ("--recipe", "tiny", "--corpora", corpora, "--work", work)
    before = (BUNDLED / CONFIG).read_bytes()
    return options, Work(work, [corpora], load_recipe("tiny")), before, convert(*options)


def test_a_weak_model_is_made_whole_but_not_bundled(run):
    _, work, before, result = run
    assert result.exit_code == 2, result.output + repr(result.exception)
    assert "cases: not measured" in result.output
    assert (BUNDLED / CONFIG).read_bytes() == before
    assert Detector(work.model).model_id in (work.model / "card.md").read_text("utf-8")
    assert (work.model / "signs.png").read_bytes().startswith(b"\x89PNG")
    assert b"site-packages" not in (work.model / NETWORK).read_bytes()


def test_the_int8_model_scores_one_message_at_a_time_as_the_student_did_in_batches(run):
    work = run[1]
    offsets = json.loads((work.model / CONFIG).read_text())["offsets"]
    student = shifted(work.load("student-scores")[Split.TEST], offsets)
    int8 = HeldOut.of(work.chats, Split.TEST).quantised_scores(Detector(work.model).encoder)
    assert np.percentile(np.abs(student - int8).max(1), 95) < 0.03


def test_a_correction_moves_the_students_score_for_its_line(run):
    work, preparer = run[1], Preparer(run[1].words)
    lines = [Line(CONTACT, "the pony is all yours", Label({Sign.GIFTS: 1})), Line(CHILD, "hello", Label({}))]
    chat = Chat("1", "corrections", Kind.PATTERN, Split.TRAIN, lines)
    student = Checkpoint.load(work.folder / "distilled.pt")

    def gifts():
        return HeldOut([chat]).float_scores(student, preparer)[:, SIGNS.index(Sign.GIFTS)]

    assert gifts()[0] < 0.5
    recipe = CorrectionRecipe(epochs=2, learning_rate=1e-3, reminder_share=0.02, ordinary_lines=0)
    correct(student, [chat] * 200, work.load("transfer"), preparer, recipe, 1)
    assert gifts()[0] > 0.5 > gifts()[1]


def test_a_second_run_resumes(run):
    result = convert(*run[0], "--redo", "card", "--until", "card")
    assert result.exit_code == 0
    assert result.output.count("already done") == 8


def test_corpus_text_is_never_put_inside_a_repository(tmp_path):
    (tmp_path / ".git").mkdir()
    assert "inside a git repository" in convert("--work", tmp_path / "work").output
    assert not (tmp_path / "work").exists()


@pytest.mark.parametrize(
    ("text", "cause"), [("seed = 1", "lacks 'teacher'"), ("seed =", "Cannot use the recipe")]
)
def test_a_bad_recipe_is_refused_with_the_cause(tmp_path, text, cause):
    (tmp_path / "recipe.toml").write_text(text)
    assert cause in convert("--recipe", tmp_path / "recipe.toml").output
