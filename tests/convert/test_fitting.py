import json
import random

import numpy as np
import pytest

from earlybell import Age, Detector, Intent
from earlybell.age import HORIZON, AgeTest, Tally
from earlybell.bundle import BUNDLED
from earlybell_convert.chat import Chat, Kind, Line, Split
from earlybell_convert.errors import ConvertError
from earlybell_convert.fitting.age import look_level
from earlybell_convert.fitting.scoring import _histories, _threshold
from earlybell_convert.fitting.trajectory import fit_trajectory
from earlybell_convert.gates import GATES, REQUIRED, failures, install
from earlybell_convert.replay import Recording
from earlybell_convert.training.turns import fuzzy_risk
from support.lines import EXTORTION, HARMLESS, PATTERN

JUST_ENOUGH = {name: gate.required for name, gate in REQUIRED.items()}


def test_the_trapezoid_rises_and_falls_over_four_lines():
    high = fuzzy_risk([0, 0, 0, 0, 2, 2, 0, 0, 0, 0, None])[:, 2]
    np.testing.assert_equal(high, [0, 0.25, 0.5, 0.75, 1, 1, 0.75, 0.5, 0.25, 0, np.nan])


def test_looking_after_every_message_keeps_to_the_ast():
    def share_misjudged(look):
        test, rng, misjudged = AgeTest(0, 0, 0.05, look), random.Random(0), 0
        for _ in range(1000):
            tally = Tally()
            misjudged += any(
                test.actor(tally := test.count(tally, rng.random())) is not Age.UNKNOWN
                for _ in range(HORIZON)
            )
        return misjudged / 1000

    assert share_misjudged(look_level(0.05)) < 0.06 < 0.2 < share_misjudged(0.05)


def test_the_recurrent_pass_learns_order():
    rising, falling = [Intent.PERSONAL, Intent.APPROACH], [Intent.APPROACH, Intent.PERSONAL]
    trajectory = fit_trajectory([rising, falling], [True, False], seed=0)
    assert trajectory.judge(rising) > 0.9 > 0.1 > trajectory.judge(falling)


def test_a_missed_or_unmeasured_figure_fails_its_gate():
    values = {**JUST_ENOUGH, "swapped": 0.2}
    del values["cases"]
    assert failures(values, {}) == ["cases: not measured", "swapped: 0.2, needs at most 0.1"]


def test_where_the_bundled_model_misses_a_figure_its_successor_must_be_no_worse():
    bundled = {**JUST_ENOUGH, "sittings": 0.5, "patterns": 1.0}
    assert failures({**JUST_ENOUGH, "sittings": 0.5}, bundled) == []
    assert failures({**JUST_ENOUGH, "sittings": 0.4}, bundled) == ["sittings: 0.4, needs at least 0.5"]


def test_only_a_passing_model_is_installed(tmp_path):
    new, target = tmp_path / "new", tmp_path / "target"
    new.mkdir()
    (new / GATES).write_text(json.dumps({**JUST_ENOUGH, "delay": 21}))
    with pytest.raises(ConvertError, match="delay: 21"):
        install(new, target)
    assert not target.exists()
    (new / GATES).write_text(json.dumps(JUST_ENOUGH))
    install(new, target)
    assert json.loads((target / GATES).read_text()) == JUST_ENOUGH


def test_the_card_is_the_bundled_models():
    assert json.loads((BUNDLED / "config.json").read_text())["id"] in (BUNDLED / "card.md").read_text("utf-8")


def test_a_chat_that_alerts_by_a_lone_line_does_not_raise_the_threshold():
    detector = Detector()

    def threshold(*chats):
        pieces = [
            Recording.of(
                Chat("1", "own", Kind.ORDINARY, Split.TUNE, [Line("a", x) for x in chat]), detector.encoder
            )
            for chat in chats
        ]
        return _threshold(pieces, _histories(pieces, detector.policy), detector.policy, 0)

    assert threshold(HARMLESS) == threshold(HARMLESS, [*PATTERN, EXTORTION]) < threshold(HARMLESS, PATTERN)
