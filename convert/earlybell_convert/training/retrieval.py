"""Finds the unlabelled lines that are worth a network's time: those that come close to a sign."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from earlybell.signs import CORE, SIGNS
from earlybell_convert.training.batches import batched, run
from earlybell_convert.training.checkpoint import Checkpoint
from earlybell_convert.training.turns import Segment, Turn, unlabelled_turn

_CORE = [SIGNS.index(sign) for sign in CORE]
LINES_PER_WORD = 4


def worded_like_signs(labelled: Sequence[Segment], pool: Sequence[Segment], lines: int) -> list[Segment]:
    """The pool's lines whose words and pairs of words are most like those of lines with a core sign."""
    known = [turn for segment in labelled for turn in segment]
    turns = [turn for segment in pool for turn in segment]
    shows = [turn.target[_CORE].any() for turn in known]
    if not turns or len(set(shows)) < 2:
        return []
    ranker = make_pipeline(TfidfVectorizer(ngram_range=(1, 2)), LogisticRegression(C=4))
    ranker.fit([turn.passages[0] for turn in known], shows)
    scores = ranker.decision_function([turn.passages[0] for turn in turns])
    return [[turns[index]] for index in np.argsort(-scores, kind="stable")[:lines]]


def with_telling_words(teacher: Checkpoint, pool: Sequence[Segment], words: int) -> list[Segment]:
    """The words that the teacher finds most like a sign, each alone and in a few short lines.

    The teacher knows many words from its pretraining that no labelled line holds.
    """
    uses: dict[str, list[Turn]] = defaultdict(list)
    for turn in (turn for segment in pool for turn in segment):
        for word in dict.fromkeys(turn.passages[0].split()):
            uses[word].append(turn)
    alone = [[unlabelled_turn(word)] for word, turns in uses.items() if len(turns) > 1]
    scores: list[float] = []
    with torch.inference_mode():
        for batch in batched(alone, 512):
            scores += run(teacher, alone[batch.start : batch.stop]).logits[:, _CORE].amax(1).tolist()
    found: list[Segment] = []
    for index in np.argsort(scores, kind="stable")[::-1][:words]:
        shortest = sorted(uses[alone[index][0].passages[0]], key=lambda turn: len(turn.passages[0]))
        found += [alone[index], *([turn] for turn in shortest[:LINES_PER_WORD])]
    return found
