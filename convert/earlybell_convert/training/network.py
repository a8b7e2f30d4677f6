"""The network that teacher and student share: a BERT-shaped encoder, and a head over five messages."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from earlybell.encoder import CONTEXT, LEAD, MAX_TOKENS
from earlybell.reading import INTENT_SCORES, OUTPUTS

EMBEDDING = 192
HEAD = 256
PLACES = LEAD + MAX_TOKENS + 2


@dataclass(frozen=True)
class Shape:
    vocabulary: int
    width: int
    layers: int
    heads: int
    head_width: int
    inner: int


@dataclass(frozen=True)
class Packing:
    """Many messages side by side in rows of one length, so that next to nothing is spent on padding."""

    positions: Tensor  # of each token within its message
    messages: Tensor  # which message each token is from; leads and padding belong to an extra last one
    lengths: Tensor  # of each message
    mask: Tensor  # for each row, which tokens may attend to which


class Layer(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.heads, self.head_width = shape.heads, shape.head_width
        self.qkv = nn.Linear(shape.width, 3 * shape.heads * shape.head_width)
        self.mix = nn.Linear(shape.heads * shape.head_width, shape.width)
        self.mix_norm = nn.LayerNorm(shape.width, eps=1e-12)
        self.up = nn.Linear(shape.width, shape.inner)
        self.down = nn.Linear(shape.inner, shape.width)
        self.down_norm = nn.LayerNorm(shape.width, eps=1e-12)

    def forward(self, tokens: Tensor, packing: Packing | None, first: int | None = None) -> Tensor:
        """Tokens before `first` are attended to, and then dropped."""
        attended = self._attend(self.qkv(tokens), packing)
        if first is not None:
            tokens, attended = tokens[first:], attended[first:]
        tokens = self.mix_norm(tokens + self.mix(attended))
        out: Tensor = self.down_norm(tokens + self.down(functional.gelu(self.up(tokens))))
        return out

    def _attend(self, qkv: Tensor, packing: Packing | None) -> Tensor:
        if packing is None:
            stacked = qkv.view(-1, 3 * self.heads, self.head_width).transpose(0, 1)
            query, key, value = torch.split(stacked, self.heads)
            weights: Tensor = (query @ key.transpose(1, 2) * self.head_width**-0.5).softmax(-1)
            return (weights @ value).transpose(0, 1).reshape(-1, self.heads * self.head_width)
        rows = qkv.view(len(packing.mask), -1, 3, self.heads, self.head_width)
        query, key, value = rows.permute(2, 0, 3, 1, 4)
        # On rows this short, PyTorch's fused attention takes longer to differentiate.
        weights = (query @ key.transpose(2, 3) * self.head_width**-0.5).masked_fill(~packing.mask, -1e4)
        attended: Tensor = weights.softmax(-1) @ value
        return attended.transpose(1, 2).reshape(-1, self.heads * self.head_width)


class Network(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.words = nn.Embedding(shape.vocabulary, shape.width)
        self.places = nn.Parameter(torch.zeros(PLACES, shape.width))
        self.lead_mark = nn.Parameter(0.04 * torch.randn(shape.width))
        self.norm = nn.LayerNorm(shape.width, eps=1e-12)
        self.layers = nn.ModuleList(Layer(shape) for _ in range(shape.layers))
        self.pool = nn.Linear(2 * shape.width, EMBEDDING)
        self.recency = nn.Parameter(0.6 ** torch.arange(CONTEXT, dtype=torch.float32))
        self.hidden = nn.Linear(3 * EMBEDDING, HEAD)
        self.out = nn.Linear(EMBEDDING + HEAD, OUTPUTS)
        self.dropout = nn.Dropout(0.1)
        # Signs are rare, and starting from that spares the encoder a violent first few steps.
        nn.init.constant_(self.out.bias, -4.0)

    def embed(self, ids: Tensor, is_lead: Tensor, packing: Packing) -> Tensor:
        """A row for each message. A lead is read with its message, but not pooled."""
        places = functional.embedding(packing.positions, self.places)
        tokens = self.dropout(self.norm(self.words(ids) + places + is_lead * self.lead_mark))
        for layer in self.layers:
            tokens = layer(tokens, packing)
        empty = tokens.new_zeros(len(packing.lengths) + 1, tokens.shape[1])
        mean = empty.index_add(0, packing.messages, tokens)[:-1] / packing.lengths[:, None]
        # The maximum keeps a sign that takes up three words of thirty.
        most = (empty - 1e4).scatter_reduce(0, packing.messages[:, None].expand_as(tokens), tokens, "amax")
        embedding: Tensor = self.pool(torch.cat([mean, most[:-1]], 1))
        return embedding

    def embed_one(self, lead: Tensor, ids: Tensor) -> Tensor:
        """The same for a single message, in the few operators that the shipped graph can afford."""
        words = torch.cat([self.words(lead) + self.lead_mark, self.words(ids)])
        tokens = self.norm(words + self.places[: words.shape[0]])
        for layer in self.layers:
            tokens = layer(tokens, None, lead.shape[0] if layer is self.layers[-1] else None)
        embedding: Tensor = self.pool(torch.cat([tokens.mean(0, True), tokens.amax(0, True)], 1))
        return embedding

    def judge(self, embedding: Tensor, context: Tensor, own: Tensor) -> Tensor:
        """Logits from a message, the four before it, and which of those have the same author."""
        weights = torch.stack([own, 1 - own], -2) * self.recency
        earlier = (weights @ context).reshape(-1, 2 * EMBEDDING)
        hidden = functional.gelu(self.hidden(self.dropout(torch.cat([embedding, earlier], 1))))
        logits: Tensor = self.out(torch.cat([embedding, hidden], 1))
        return logits


def probabilities(logits: Tensor) -> Tensor:
    start, stop = INTENT_SCORES.start, INTENT_SCORES.stop
    squashed = logits.sigmoid()
    return torch.cat([squashed[..., :start], logits[..., start:stop].softmax(-1), squashed[..., stop:]], -1)
