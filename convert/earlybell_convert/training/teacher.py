"""Fine-tunes a pretrained encoder on the labelled lines."""

import random
from collections.abc import Sequence

import torch

from earlybell.text import Preparer
from earlybell_convert.chat import Chat
from earlybell_convert.recipe import TeacherRecipe
from earlybell_convert.training import selection
from earlybell_convert.training.checkpoint import Checkpoint
from earlybell_convert.training.fine_tuning import fine_tune


def train_teacher(chats: Sequence[Chat], preparer: Preparer, recipe: TeacherRecipe, seed: int) -> Checkpoint:
    torch.manual_seed(seed)
    teacher = Checkpoint.pretrained(recipe.model, recipe.layers)
    # Fixed lower layers keep unseen words close to the words that were learnt, and train faster.
    network = teacher.network
    lower = network.layers[: recipe.layers // 4]
    for part in (network.words, network.places, network.lead_mark, network.norm, lower):
        part.requires_grad_(False)
    fine_tune(
        teacher,
        selection.labelled(selection.with_offenders_twice(chats), preparer),
        selection.presumed_harmless(chats, preparer, recipe.ordinary_lines, random.Random(seed)),
        recipe.epochs,
        recipe.learning_rate,
        1e-3,
        seed,
        "Teacher",
    )
    return teacher
