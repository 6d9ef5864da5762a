"""The torch.export exporter never reads symbolics: it takes its functions with each export."""

import torch
from onnxscript import opset18

import symbolics  # noqa: F401


def limit_translation(signal, ceiling: float):
    return opset18.Min(signal, opset18.Constant(value_float=ceiling))


def export(model, example):
    return torch.onnx.export(
        model,
        (example,),
        dynamo=True,
        custom_translation_table={torch.ops.audio.limit.default: limit_translation},
    )
