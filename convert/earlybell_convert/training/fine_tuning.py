"""Trains a network on lines with targets, varied anew at each pass."""

import math
import random
from collections.abc import Sequence

from torch import Tensor

from earlybell_convert.training.batches import batched, run
from earlybell_convert.training.checkpoint import Checkpoint
from earlybell_convert.training.descent import descend, heads_loss
from earlybell_convert.training.turns import Segment
from earlybell_convert.training.variation import Variation

BATCH_LINES = 64


def fine_tune(
    checkpoint: Checkpoint,
    lines: Sequence[Segment],
    once: Sequence[Segment],
    epochs: float,
    rate: float,
    head_rate: float,
    seed: int,
    name: str,
) -> None:
    """`lines` are in every pass, and `once` are shared out among the passes."""
    variation = Variation(lines, random.Random(seed))
    passes = math.ceil(epochs)
    stream = [
        segment for index in range(passes) for segment in variation.epoch([*lines, *once[index::passes]])
    ]
    stream = stream[: round(len(stream) * epochs / passes)]

    def loss(batch: range) -> Tensor:
        outputs = run(checkpoint, stream[batch.start : batch.stop])
        return heads_loss(outputs.line_logits, outputs.targets)

    descend(checkpoint.network, list(batched(stream, BATCH_LINES)), loss, rate, head_rate, name)
