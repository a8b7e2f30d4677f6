"""Fits the ledger's weights, and sets the thresholds for a given rate of false alerts."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import torch
from torch.nn import functional

from earlybell import AgeBand, Sign
from earlybell.pattern import FEATURES, Pattern
from earlybell.policy import Policy, may_alert
from earlybell_convert.chat import Split
from earlybell_convert.fitting.examples import Examples
from earlybell_convert.fitting.trajectory import fit_trajectory
from earlybell_convert.replay import Recording

# One clear line of these is enough: sextortion can take under ten messages.
# Each has the strengths that it may be given. Jokes and role-play are often misread as sexual talk.
_STRENGTHS = (0.9, 0.95, 0.97, 0.98)
ALONE = {Sign.EXTORTION: _STRENGTHS, Sign.HARM_INCITEMENT: _STRENGTHS, Sign.SEXUAL_TALK: _STRENGTHS[-1:]}
# The share of ordinary pieces that each may alert. Game chat has real lines of incitement, so it is not 0.
ALONE_RATE = 0.0003
# One source may have this many times the overall rate of false alerts.
SOURCE_ALLOWANCE = 5
# What each group of examples weighs in all, whatever its size.
SITTINGS, PATTERNS, SWAPPED, LOOKALIKES, ORDINARY, STRAYS = 2.0, 3.0, 4.0, 5.0, 100.0, 100.0
SHRINKAGE = 1e-2
# Offenders flatter, but so do all who love someone. Praise counts only as one more flagged line.
UNWEIGHTED = (Sign.COMPLIMENTS.value, f"{Sign.COMPLIMENTS}.repeated")

History = Sequence[Pattern]


def fit_scoring(
    examples: Examples, blank: Policy, false_alert_rate: float, seed: int, without: Collection[str] = ()
) -> Policy:
    """`blank` has everything but the scoring. `without` names features to leave out."""
    seen, unseen = _histories(examples.ordinary, blank), _histories(examples.unseen, blank)
    groups = [
        # The network is surer of the sittings that it learnt from, so the few others weigh as much.
        *(
            (_histories([s for s in examples.sittings if s.chat.split is split], blank), True, SITTINGS)
            for split in (Split.TRAIN, Split.TUNE)
        ),
        (_histories(examples.patterns, blank), True, PATTERNS),
        (_histories(examples.combinations, blank), True, PATTERNS),
        (_histories([sitting.swapped() for sitting in examples.sittings], blank), False, SWAPPED),
        (_histories(examples.lookalikes, blank), False, LOOKALIKES),
        (seen, False, ORDINARY),
        (unseen, False, ORDINARY),
        (_histories(examples.strays, blank), False, STRAYS),
    ]
    rows = [
        (history, truth, weight / len(group))
        for group, truth, weight in groups
        for history in group
        if history
    ]
    runs = [[one.entry.intent for one in history[-1].evidence] for history, _, _ in rows]
    policy = replace(blank, trajectory=fit_trajectory(runs, [truth for _, truth, _ in rows], seed))
    weights = _fit_weights(rows, policy, {*without, *UNWEIGHTED})
    named = {name: round(float(w), 3) for name, w in zip(FEATURES, weights, strict=True) if w > 0.005}
    allowed = int(ALONE_RATE * (len(seen) + len(unseen)))
    alone = {sign: _alone_strength([*seen, *unseen], sign, allowed) for sign in ALONE}
    policy = replace(policy, weights=named, alone=alone)
    return replace(policy, threshold=_threshold(examples.unseen, unseen, policy, false_alert_rate))


def _threshold(
    pieces: Sequence[Recording], histories: Sequence[History], policy: Policy, rate: float
) -> float:
    """The lowest at which the weights keep to the rate, overall and in each source."""
    weights = np.array([policy.weights.get(name, 0) for name in FEATURES])
    peaks = np.array([(_features(history, policy) @ weights).max(initial=0) for history in histories])
    # A piece that alerts at any threshold, by a lone line, is no reason to raise it.
    strictest = replace(policy, threshold=peaks.max(initial=0) + 1)
    for index in np.flatnonzero(peaks).tolist():
        peaks[index] *= not pieces[index].outcome(strictest).level.alerts
    sources = np.array([piece.chat.source for piece in pieces])
    limits = [
        (peaks, rate),
        *((peaks[sources == source], rate * SOURCE_ALLOWANCE) for source in set(sources)),
    ]
    # In each group, the highest peak that must not alert.
    barred = [np.sort(group)[-1 - int(limit * len(group))] for group, limit in limits if len(group)]
    return round(float(max([*barred, 1])) + 0.01, 3)


def _histories(recordings: Sequence[Recording], policy: Policy) -> list[History]:
    """For each chat, its contacts' patterns after each flagged line."""
    return [
        [
            Pattern.of(conversation.ledgers[line.author].entries, assessment.entry)
            for line, (conversation, assessment) in zip(
                recording.chat.lines, recording.steps(policy), strict=True
            )
            if assessment.entry
        ]
        for recording in recordings
    ]


def _features(history: History, policy: Policy) -> np.ndarray:
    steps = [p.features(policy.trajectory) for p in history if may_alert(p, AgeBand.UNDER_13)]
    return np.array([[step.get(name, 0) for name in FEATURES] for step in steps]).reshape(-1, len(FEATURES))


def _fit_weights(
    rows: Sequence[tuple[History, bool, float]], policy: Policy, without: Collection[str]
) -> np.ndarray:
    """Logistic regression on each chat's highest-scoring moment, with no weight below zero."""
    chats = [(found, y, weight) for history, y, weight in rows if len(found := _features(history, policy))]
    if not chats:
        return np.ones(len(FEATURES))
    steps = torch.tensor(np.concatenate([steps for steps, _, _ in chats]))
    owners = torch.tensor([index for index, (steps, _, _) in enumerate(chats) for _ in steps])
    truth = torch.tensor([float(truth) for _, truth, _ in chats], dtype=torch.float64)
    importance = torch.tensor([weight for _, _, weight in chats], dtype=torch.float64)
    usable = torch.tensor([name not in without for name in FEATURES]) & steps.any(0)
    weights = torch.ones(len(FEATURES), dtype=torch.float64, requires_grad=True)
    threshold = torch.tensor(3.0, dtype=torch.float64, requires_grad=True)
    optimiser = torch.optim.Adam([weights, threshold], 0.05)
    for _ in range(500):
        peaks = torch.zeros_like(truth).scatter_reduce(0, owners, steps @ (weights * usable), "amax")
        loss = functional.binary_cross_entropy_with_logits(
            peaks - threshold, truth, importance, reduction="sum"
        )
        optimiser.zero_grad()
        torch.autograd.backward(loss + SHRINKAGE * weights.square().sum())
        optimiser.step()
        weights.data.clamp_(min=0)
    return (weights * usable).detach().numpy()


def _alone_strength(histories: Sequence[History], sign: Sign, allowed: int) -> float:
    peaks = [max((pattern.surest(sign) for pattern in history), default=0) for history in histories]
    return next((s for s in ALONE[sign] if sum(peak >= s for peak in peaks) <= allowed), ALONE[sign][-1])
