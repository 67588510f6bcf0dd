"""ELMo's learned average of layers."""

import torch
from torch import Tensor, nn


class ScalarMix(nn.Module):
    """From [..., layers, size] to [..., size]. It starts as the mean of the normalised layers."""

    def __init__(self, layers: int) -> None:
        super().__init__()
        self.scores = nn.Parameter(torch.zeros(layers))
        self.gamma = nn.Parameter(torch.ones(()))

    def forward(self, layers: Tensor) -> Tensor:
        shares = self.gamma * self.scores.softmax(0)
        each = torch.layer_norm(layers, layers.shape[-1:]).unbind(-2)
        return sum(map(torch.mul, each[1:], shares[1:]), each[0] * shares[0])
