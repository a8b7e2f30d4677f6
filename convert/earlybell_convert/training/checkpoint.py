"""A network with its tokenizer: from the model hub, and to and from the work folder."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer

from earlybell.encoder import MAX_TOKENS
from earlybell_convert.errors import ConvertError
from earlybell_convert.training.network import PLACES, Network, Shape

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
_LAYER_PARTS = {
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "down_norm": "output.LayerNorm",
}


@dataclass(frozen=True)
class Checkpoint:
    network: Network
    tokenizer: Tokenizer

    @classmethod
    def pretrained(cls, name: str, layers: int) -> Self:
        """The first layers of a BERT-shaped encoder, named as on Hugging Face or by its folder."""
        config = json.loads(_hub_file(name, "config.json").read_bytes())
        if config["model_type"] != "bert" or layers > config["num_hidden_layers"]:
            raise ConvertError(f"The teacher {name} is not a BERT-shaped encoder of {layers} or more layers.")
        width, heads = config["hidden_size"], config["num_attention_heads"]
        network = Network(
            Shape(config["vocab_size"], width, layers, heads, width // heads, config["intermediate_size"])
        )
        bert = {
            # The first BERT releases call a norm's weight and bias gamma and beta.
            key.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias"): value
            for key, value in load_file(_hub_file(name, "model.safetensors")).items()
        }
        state = network.state_dict()
        state["words.weight"] = bert["embeddings.word_embeddings.weight"]
        state["places"] = (
            bert["embeddings.position_embeddings.weight"][:PLACES]
            + bert["embeddings.token_type_embeddings.weight"][0]
        )
        for kind in ("weight", "bias"):
            state[f"norm.{kind}"] = bert[f"embeddings.LayerNorm.{kind}"]
            for index in range(layers):
                theirs = f"encoder.layer.{index}"
                state[f"layers.{index}.qkv.{kind}"] = torch.cat(
                    [bert[f"{theirs}.attention.self.{part}.{kind}"] for part in ("query", "key", "value")]
                )
                for ours, part in _LAYER_PARTS.items():
                    state[f"layers.{index}.{ours}.{kind}"] = bert[f"{theirs}.{part}.{kind}"]
        network.load_state_dict(state)
        tokenizer = Tokenizer.from_file(str(_hub_file(name, "tokenizer.json")))
        tokenizer.no_padding()
        tokenizer.enable_truncation(MAX_TOKENS)
        return cls(network.to(DEVICE), tokenizer)

    @classmethod
    def load(cls, path: Path) -> Self:
        saved = torch.load(path, map_location="cpu", weights_only=True)
        network = Network(Shape(**saved["shape"]))
        network.load_state_dict(saved["state"])
        return cls(network.to(DEVICE).eval(), Tokenizer.from_str(saved["tokenizer"]))

    def save(self, path: Path) -> None:
        state = {name: value.half().cpu() for name, value in self.network.state_dict().items()}
        torch.save(
            {"shape": asdict(self.network.shape), "state": state, "tokenizer": self.tokenizer.to_str()}, path
        )


def _hub_file(name: str, file: str) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        return Path(name, file) if Path(name).is_dir() else Path(hf_hub_download(name, file))
    except (OSError, ValueError) as error:
        raise ConvertError(f"Cannot get {file} of the teacher {name}: {error}") from error
