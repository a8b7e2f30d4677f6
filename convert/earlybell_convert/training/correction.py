"""Mends the student's mistakes in minutes, where a new teacher would take an hour."""

import random
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch

from earlybell.encoder import MAX_TOKENS
from earlybell.text import Preparer
from earlybell_convert.chat import Chat
from earlybell_convert.corpora.corrections import CORRECTIONS
from earlybell_convert.recipe import CorrectionRecipe
from earlybell_convert.training import selection
from earlybell_convert.training.checkpoint import Checkpoint
from earlybell_convert.training.fine_tuning import fine_tune
from earlybell_convert.training.network import probabilities
from earlybell_convert.training.transfer import Transfer
from earlybell_convert.training.turns import Segment


def correct(
    student: Checkpoint,
    chats: Sequence[Chat],
    transfer: Transfer,
    preparer: Preparer,
    recipe: CorrectionRecipe,
    seed: int,
) -> None:
    torch.manual_seed(seed)
    rng = random.Random(seed + 2)
    new = [chat for chat in chats if chat.source == CORRECTIONS.name]
    lines = selection.labelled([*selection.with_offenders_twice(chats), *new], preparer)
    once = _reminders(transfer, recipe.reminder_share, rng)
    once += selection.presumed_harmless(chats, preparer, recipe.ordinary_lines, rng)
    student.network.words.requires_grad_(False)
    student.tokenizer.enable_truncation(MAX_TOKENS)
    rate = recipe.learning_rate
    fine_tune(student, lines, once, recipe.epochs, rate, rate, seed, "Corrections")
    student.tokenizer.no_truncation()


def _reminders(transfer: Transfer, share: float, rng: random.Random) -> list[Segment]:
    """Unlabelled lines with the teacher's scores as their targets, so that the student forgets nothing."""
    scores = probabilities(torch.from_numpy(transfer.logits).float()).numpy()
    reminders: list[Segment] = []
    row = 0
    for segment in transfer.segments:
        turns = []
        for turn in segment:
            if len(turn.passages) == 1 and np.isnan(turn.target[0]):
                turns.append(replace(turn, target=scores[row]))
            row += len(turn.passages)
        if turns and rng.random() < share:
            reminders.append(turns)
    return reminders
