"""The default models. Yours go in a file like this: MODELS maps a name to a maker of (model, inputs)."""

import torch
from torch import nn

Made = tuple[nn.Module, tuple[torch.Tensor, ...]]


def mlp() -> Made:
    layers = nn.Linear(64, 128), nn.GELU(), nn.LayerNorm(128), nn.Linear(128, 10)
    return nn.Sequential(*layers), (torch.randn(32, 64),)


def convnet() -> Made:
    features = nn.Conv2d(3, 16, 3), nn.BatchNorm2d(16), nn.ReLU(), nn.AdaptiveAvgPool2d(1)
    return nn.Sequential(*features, nn.Flatten(), nn.Linear(16, 10)), (torch.randn(8, 3, 32, 32),)


def transformer() -> Made:
    return nn.TransformerEncoderLayer(64, 4, 128, batch_first=True), (torch.randn(4, 32, 64),)


MODELS = {"mlp": mlp, "convnet": convnet, "transformer": transformer}
