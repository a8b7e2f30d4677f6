"""Runs the network over many segments at once, as `Window` would message by message."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor
from torch.nn import functional

from earlybell.encoder import CONTEXT, next_lead
from earlybell_convert.training.checkpoint import DEVICE, Checkpoint
from earlybell_convert.training.network import Packing
from earlybell_convert.training.turns import Floats, Segment

# Without this instruction set, bfloat16 is emulated and slower than float32.
FAST_BFLOAT = bool(torch.cpu.get_capabilities().get("avx512_bf16"))


@dataclass(frozen=True)
class Outputs:
    embeddings: Tensor  # a row for each passage
    logits: Tensor  # a row for each passage
    line_logits: Tensor  # a row for each turn
    targets: Tensor  # a row for each turn


def batched(segments: Sequence[Segment], lines: int) -> Iterator[range]:
    """Ranges of segments that hold about so many lines."""
    start = held = 0
    for end, segment in enumerate(segments, 1):
        held += len(segment)
        if held >= lines or end == len(segments):
            yield range(start, end)
            start, held = end, 0


def run(checkpoint: Checkpoint, segments: Sequence[Segment]) -> Outputs:
    texts: list[str] = []
    targets: list[Floats] = []
    earlier, own, lines = [], [], []
    for segment in segments:
        # Row 0 of the context table is empty, and stands for "no message".
        window: list[tuple[int, str | None]] = [(0, None)] * CONTEXT
        for turn in segment:
            for passage in turn.passages:
                texts.append(passage)
                earlier.append([row for row, _ in window])
                own.append([author == turn.author for _, author in window])
                lines.append(len(targets))
                window = [(len(texts), turn.author), *window[:-1]]
            targets.append(turn.target)
    packed = _pack(_tokens(checkpoint, texts, [same[0] for same in own]))
    with torch.autocast("cpu", torch.bfloat16, enabled=FAST_BFLOAT):
        embeddings = checkpoint.network.embed(*packed).float()
    context = functional.embedding(_tensor(earlier), functional.pad(embeddings, (0, 0, 1, 0)))
    logits = checkpoint.network.judge(embeddings, context, _tensor(own).float())
    line_logits = logits.new_zeros(len(targets), logits.shape[1]).scatter_reduce(
        0, _tensor(lines)[:, None].expand_as(logits), logits, "amax", include_self=False
    )
    return Outputs(embeddings, logits, line_logits, _tensor(targets))


def _tokens(
    checkpoint: Checkpoint, texts: list[str], run_on: Sequence[bool]
) -> list[tuple[list[int], slice]]:
    """Each text's tokens, and which of them are its lead."""
    # The teacher has [CLS] before a text and [SEP] after it; the student has neither.
    edge = checkpoint.tokenizer.num_special_tokens_to_add(is_pair=False) // 2
    tokens = []
    lead: list[int] = []
    for encoding, continues in zip(checkpoint.tokenizer.encode_batch_fast(texts), run_on, strict=True):
        ids, lead = encoding.ids, lead if continues else []
        tokens.append(([*ids[:edge], *lead, *ids[edge:]], slice(edge, edge + len(lead))))
        lead = next_lead(lead, ids[edge : len(ids) - edge])
    return tokens


def _pack(texts: Sequence[tuple[list[int], slice]]) -> tuple[Tensor, Tensor, Packing]:
    """Longest first, each message goes into the first row with room for it."""
    ids, leads = zip(*texts, strict=True)
    lengths = [len(message) for message in ids]
    width = max(32, *lengths)
    room: list[int] = []
    tokens, positions, is_lead = np.zeros((3, len(ids), width), np.int64)
    messages = np.full_like(tokens, len(ids))
    for index in sorted(range(len(ids)), key=lambda index: -lengths[index]):
        length = lengths[index]
        row = next((row for row, left in enumerate(room) if left >= length), len(room))
        if row == len(room):
            room.append(width)
        place = row, slice(width - room[row], width - room[row] + length)
        tokens[place], positions[place], messages[place] = ids[index], np.arange(length), index
        is_lead[place][leads[index]] = 1
        room[row] -= length
    tokens_used, places, owners, leading = (
        _tensor(part[: len(room)]) for part in (tokens, positions, messages, is_lead)
    )
    mask = owners[:, None, :, None] == owners[:, None, None, :]
    pooled = owners.masked_fill(leading == 1, len(ids)).flatten()
    packing = Packing(places.flatten(), pooled, pooled.bincount()[: len(ids)], mask)
    return tokens_used.flatten(), leading.reshape(-1, 1).float(), packing


def _tensor(rows: ArrayLike) -> Tensor:
    return torch.from_numpy(np.array(rows)).to(DEVICE)
