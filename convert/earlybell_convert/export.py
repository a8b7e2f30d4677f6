"""Exports the student to ONNX and quantises it, both with optimum."""

import warnings
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import onnx
import torch
from optimum.exporters.onnx import OnnxConfig, export
from optimum.onnxruntime import AutoQuantizationConfig, ORTQuantizer
from optimum.utils import NormalizedConfig
from torch import Tensor
from transformers import PretrainedConfig, PreTrainedModel

from earlybell.bundle import NETWORK, TOKENIZER
from earlybell.encoder import CONTEXT
from earlybell.reading import OUTPUTS
from earlybell_convert.training.checkpoint import Checkpoint
from earlybell_convert.training.network import EMBEDDING, Network, probabilities


class Step(PreTrainedModel):  # type: ignore[no-untyped-call]
    """One message's whole step in one graph: tokens and context in, calibrated scores out."""

    def __init__(self, network: Network) -> None:
        super().__init__(PretrainedConfig())
        self.network = network

    def forward(
        self, lead: Tensor, ids: Tensor, context: Tensor, own: Tensor, offsets: Tensor
    ) -> dict[str, Tensor]:
        embedding = self.network.embed_one(lead, ids)
        logits = self.network.judge(embedding, context, own).reshape(OUTPUTS)
        return {"scores": probabilities(logits + offsets), "embedding": embedding.reshape(EMBEDDING)}


class StepConfig(OnnxConfig):  # type: ignore[misc]
    NORMALIZED_CONFIG_CLASS = NormalizedConfig
    DEFAULT_ONNX_OPSET = 20  # the first with a Gelu operator

    @property
    def inputs(self) -> dict[str, dict[int, str]]:
        return {"lead": {0: "lead_tokens"}, "ids": {0: "tokens"}, "context": {}, "own": {}, "offsets": {}}

    @property
    def outputs(self) -> dict[str, dict[int, str]]:
        return {"scores": {}, "embedding": {}}

    def generate_dummy_inputs(self, framework: str = "pt", **_: Any) -> dict[str, Tensor]:
        return {
            "lead": torch.arange(3),
            "ids": torch.arange(5),
            "context": torch.zeros(CONTEXT, EMBEDDING),
            "own": torch.zeros(CONTEXT),
            "offsets": torch.zeros(OUTPUTS),
        }


def _without_weights(graph: onnx.GraphProto) -> list[str]:
    """Attention multiplies small activations, where int8 would cost both time and precision."""
    weights = {tensor.name for tensor in graph.initializer}
    return [node.name for node in graph.node if node.op_type == "MatMul" and node.input[1] not in weights]


def export_student(student: Checkpoint, folder: Path) -> None:
    step = Step(student.network.cpu())
    with TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        exported = Path(scratch, "step.onnx")
        export(step, StepConfig(step.config), exported, disable_dynamic_axes_fix=True)
        # Full-range weights can saturate on x86 processors that lack VNNI.
        config = AutoQuantizationConfig.avx2(is_static=False, per_channel=True, reduce_range=True)
        config.operators_to_quantize = ["MatMul", "Gather"]
        config.weights_dtype = type(config.weights_dtype).QInt8
        config.nodes_to_exclude = _without_weights(onnx.load(exported).graph)
        ORTQuantizer(exported).quantize(config, scratch)
        quantised = onnx.load(Path(scratch, "step_quantized.onnx"))
    # The exporter notes where each node came from, with paths of the developer's machine.
    for node in quantised.graph.node:
        node.doc_string = ""
        del node.metadata_props[:]
    folder.mkdir(parents=True, exist_ok=True)
    onnx.save(quantised, folder / NETWORK)
    (folder / TOKENIZER).write_bytes(student.tokenizer.to_str().encode())
