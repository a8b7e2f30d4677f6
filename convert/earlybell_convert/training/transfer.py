"""The text that the student learns from, with the teacher's scores and embeddings for it."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

from earlybell.text import Preparer
from earlybell_convert.chat import Chat, Kind
from earlybell_convert.progress import counted
from earlybell_convert.recipe import TransferRecipe
from earlybell_convert.training import selection
from earlybell_convert.training.batches import batched, run
from earlybell_convert.training.checkpoint import Checkpoint
from earlybell_convert.training.retrieval import LINES_PER_WORD, with_telling_words, worded_like_signs
from earlybell_convert.training.turns import Segment
from earlybell_convert.training.variation import Variation

# The shares of the unlabelled lines, by how they are chosen.
AT_RANDOM, BY_WORDING, BY_WORD = 0.55, 0.3, 0.15


@dataclass(frozen=True)
class Transfer:
    segments: Sequence[Segment]
    # Both have a row for each passage, in order.
    logits: NDArray[np.float16]
    embeddings: NDArray[np.float16]


def build_transfer(
    teacher: Checkpoint, chats: Sequence[Chat], words: Sequence[str], recipe: TransferRecipe, seed: int
) -> Transfer:
    rng = random.Random(seed + 1)
    preparer = Preparer(words)
    labelled = selection.labelled(chats, preparer)
    variation = Variation(labelled, rng)
    flagged = [turn for segment in labelled for turn in segment if turn.flagged]
    written = [chat for chat in chats if chat.kind is Kind.LOOKALIKE]
    lookalikes = [turn for segment in selection.labelled(written, preparer) for turn in segment]
    pool, lines = selection.all_unlabelled(chats, preparer), recipe.ordinary_lines
    stream = [
        *labelled,
        *selection.unlabelled(chats, preparer, round(lines * AT_RANDOM), rng),
        *worded_like_signs(labelled, pool, round(lines * BY_WORDING)),
        *with_telling_words(teacher, pool, round(lines * BY_WORD / (LINES_PER_WORD + 1))),
    ]
    for _ in range(recipe.variants):
        turns = flagged + rng.sample(lookalikes, min(len(lookalikes), len(flagged) // 2))
        stream += [[variation.vary(turn, 3)] for turn in turns]
        stream += [[variation.excerpt(turn)] for turn in rng.sample(turns, len(turns) // 2)]
    stream = variation.strung(stream)
    logits, embeddings = [], []
    with torch.inference_mode():
        for batch in counted(list(batched(stream, 128)), "Teacher's scores"):
            outputs = run(teacher, stream[batch.start : batch.stop])
            logits.append(outputs.logits.half().cpu().numpy())
            embeddings.append(outputs.embeddings.half().cpu().numpy())
    return Transfer(stream, np.concatenate(logits), np.concatenate(embeddings))
