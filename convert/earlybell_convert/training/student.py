"""Distils the teacher into a student small enough to run all day."""

import math
import random
from collections.abc import Sequence
from itertools import accumulate

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from earlybell.encoder import MAX_TOKENS
from earlybell.reading import CONCERN_SCORE, SIGN_SCORES
from earlybell_convert.recipe import StudentRecipe
from earlybell_convert.training.batches import batched, run
from earlybell_convert.training.checkpoint import DEVICE, Checkpoint
from earlybell_convert.training.descent import descend, heads_loss
from earlybell_convert.training.network import probabilities
from earlybell_convert.training.pruning import prune
from earlybell_convert.training.transfer import Transfer

BATCH_LINES = 128
# Softened scores also say which harmless lines are near misses.
TEMPERATURE = 2.0
SOFTENED = [*range(SIGN_SCORES.stop), CONCERN_SCORE]
EMBEDDING_WEIGHT = 1.0
LABEL_WEIGHT = 0.5


def distil(
    teacher: Checkpoint, transfer: Transfer, words: Sequence[str], recipe: StudentRecipe, seed: int
) -> Checkpoint:
    torch.manual_seed(seed)
    rng = random.Random(seed)
    student = prune(teacher, transfer.segments, words, recipe)
    student.tokenizer.enable_truncation(MAX_TOKENS)
    starts = [0, *accumulate(sum(len(turn.passages) for turn in segment) for segment in transfer.segments)]
    spread = float(transfer.embeddings[:10_000].astype(np.float32).var(0).mean())
    count = len(transfer.segments)
    order = [index for _ in range(math.ceil(recipe.epochs)) for index in rng.sample(range(count), count)]
    order = order[: round(count * recipe.epochs)]
    stream = [transfer.segments[index] for index in order]

    def loss(batch: range) -> Tensor:
        outputs = run(student, stream[batch.start : batch.stop])
        rows = np.concatenate([np.arange(starts[order[place]], starts[order[place] + 1]) for place in batch])
        logits = torch.from_numpy(transfer.logits[rows]).to(DEVICE).float()
        embeddings = torch.from_numpy(transfer.embeddings[rows]).to(DEVICE).float()
        soft = functional.binary_cross_entropy_with_logits(
            outputs.logits[:, SOFTENED] / TEMPERATURE,
            (logits[:, SOFTENED] / TEMPERATURE).sigmoid(),
            reduction="sum",
        )
        return (
            heads_loss(outputs.logits, probabilities(logits))
            + TEMPERATURE * soft / len(rows)
            + EMBEDDING_WEIGHT * functional.mse_loss(outputs.embeddings, embeddings) / spread
            + LABEL_WEIGHT * heads_loss(outputs.line_logits, outputs.targets)
        )

    rate = recipe.learning_rate
    descend(student.network, list(batched(stream, BATCH_LINES)), loss, rate, rate, "Student")
    student.tokenizer.no_truncation()
    return student
