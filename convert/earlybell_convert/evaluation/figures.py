"""Takes every measurement of a finished model."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

from earlybell import Detector, Level
from earlybell.policy import Policy
from earlybell.text import Preparer
from earlybell_convert.chat import Kind, Split
from earlybell_convert.corpora.corrections import corrected
from earlybell_convert.evaluation.alerts import (
    Alerts,
    TestChats,
    alerted,
    of_kind,
    other_lengths,
    second_set,
    without_signs,
)
from earlybell_convert.evaluation.counts import Count
from earlybell_convert.evaluation.disguises import changed_verdicts
from earlybell_convert.evaluation.lines import LineFigures, calibrated, measure_lines, tfidf_scores
from earlybell_convert.evaluation.pairs import pair_table
from earlybell_convert.fitting.scoring import fit_scoring
from earlybell_convert.held_out import HeldOut
from earlybell_convert.progress import counted
from earlybell_convert.replay import record
from earlybell_convert.work import Work

ABLATIONS = {"Kim's recurrent pass": "trajectory", "Ringenberg's risk": "risk", "Bihani's sum": "strategies"}
THRESHOLD_SHIFTS = (-2, -1.5, -1, -0.5, 0, 0.5, 1, 2)


@dataclass(frozen=True)
class Figures:
    model_id: str
    policy: Policy
    alerts: Alerts
    other_checks: Mapping[str, Count]
    lines: LineFigures
    pairs: Mapping[tuple[float, float], float]
    disguises: Mapping[str, Count]
    ablations: Mapping[str, Alerts]
    trade_off: Mapping[float, Alerts]  # by shift of the threshold
    messages: Mapping[tuple[str, Split], int]  # by source
    labelled: Mapping[tuple[str, Split], int]


def measure(work: Work) -> Figures:
    detector = Detector(work.model)
    encoder, policy, chats = detector.encoder, detector.policy, corrected(work.chats)
    test = TestChats.of(chats, encoder)
    foreign = record(of_kind(chats, Kind.FOREIGN), encoder, "Other languages")
    ageless = [replace(one, chat=replace(one.chat, age=None)) for one in test.lookalikes]
    teenagers = [replace(one, chat=replace(one.chat, age=15)) for one in test.sittings]
    other_checks = {
        **other_lengths(chats, encoder, policy),
        "Look-alikes, with the teenagers' chats judged as under 13": alerted(ageless, policy),
        "Sittings, with the child's age given as 15": alerted(teenagers, policy),
        "Alerted sittings, once the lines labelled with signs are deleted": without_signs(
            test.sittings, encoder, policy
        ),
        "Chats in 30 other languages left `unjudged`": Count.true(
            f.outcome(policy).level is Level.UNJUDGED for f in foreign
        ),
        **second_set(encoder, policy),
    }
    examples, recipe = work.load("examples"), work.recipe
    left_out = {
        name: fit_scoring(examples, policy, recipe.policy.false_alert_rate, recipe.seed, without=[feature])
        for name, feature in counted(list(ABLATIONS.items()), "Leaving methods out")
    }
    left_out["Street's adult or child"] = replace(policy, age_test=replace(policy.age_test, look=0.0))
    return Figures(
        detector.model_id,
        policy,
        Alerts.of(test, policy),
        other_checks,
        _measure_lines(work, detector),
        pair_table(test.sittings, test.pieces),
        changed_verdicts([*test.sittings, *test.patterns, *test.lookalikes], encoder, policy),
        {name: Alerts.of(test, variant) for name, variant in left_out.items()},
        {
            shift: Alerts.of(test, replace(policy, threshold=policy.threshold + shift))
            for shift in THRESHOLD_SHIFTS
        },
        Counter((chat.source, chat.split) for chat in chats for _ in chat.lines),
        Counter((chat.source, chat.split) for chat in chats for line in chat.lines if line.label),
    )


def _measure_lines(work: Work, detector: Detector) -> LineFigures:
    tune, test = HeldOut.of(work.chats, Split.TUNE), HeldOut.of(work.chats, Split.TEST)
    raw = {"TF-IDF": tfidf_scores(work.chats, Preparer(work.words), tune, test)}
    for name in ("teacher", "student"):
        scores = work.load(f"{name}-scores")
        raw[name] = [scores[Split.TUNE], scores[Split.TEST]]
    others = {name: calibrated(on_tune, tune.targets(), on_test) for name, (on_tune, on_test) in raw.items()}
    return measure_lines(test, test.quantised_scores(detector.encoder), others)
