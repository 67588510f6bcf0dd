from itertools import pairwise
from typing import Any

from torch import Tensor, nn

from autograder.answers.spec import edit, rewrite

MUTANTS = [
    edit("no-non-linearity", ", nn.ReLU()", "", "[:-1])", ")"),
    edit("one-non-linearity", "nn.ReLU()", "nn.ReLU() if len(modules) == 1 else nn.Identity()"),
    edit("last-by-size", "nn.ReLU()", "nn.ReLU() if outputs != sizes[-1] else nn.Identity()"),
    edit("relu-on-scores", "modules[:-1]", "modules"),
    edit("relu-on-encoding", "[encoder]", "[encoder, nn.ReLU()]"),
    edit("other-non-linearity", "nn.ReLU()", "nn.Tanh()"),
    edit("other-non-linearity", "nn.ReLU()", "nn.Sigmoid()"),
    edit("not-raw-scores", "modules[:-1]", "modules[:-1], nn.Softmax(dim=1)"),
    edit("not-raw-scores", "modules[:-1]", "modules[:-1], nn.LogSoftmax(dim=1)"),
    edit("list-to-sequential", "*modules", "modules"),
    edit("relu-not-a-module", "nn.ReLU()", "nn.ReLU"),
    edit("no-forward", "nn.Sequential(*", "nn.ModuleList("),
    edit("no-encoder", "[encoder]", "[]"),
    edit("no-bias", "Linear(inputs, outputs)", "Linear(inputs, outputs, bias=False)"),
    edit("sizes-swapped", "Linear(inputs, outputs)", "Linear(outputs, inputs)"),
    rewrite(
        "fixed-depth",
        """
        first, last = nn.Linear(sizes[0], sizes[1]), nn.Linear(sizes[1], sizes[2])
        return nn.Sequential(encoder, first, nn.ReLU(), last)
        """,
    ),
    rewrite(
        "layers-not-registered",
        """
        class Deep(nn.Module):
            def __init__(self):
                super().__init__()
                self.encoder = encoder
                self.layers = [nn.Linear(a, b) for a, b in zip(sizes, sizes[1:])]

            def forward(self, ids):
                x = self.layers[0](self.encoder(ids))
                for layer in self.layers[1:]:
                    x = layer(x.relu())
                return x
        return Deep()
        """,
    ),
]


class AsAClass(nn.Module):
    def __init__(self, encoder: nn.Module, sizes: list[int]) -> None:
        super().__init__()
        self.stack = nn.ModuleList(nn.Linear(*pair) for pair in pairwise(sizes))
        self.first = encoder

    def forward(self, ids: Tensor) -> Any:
        values = self.first(ids)
        for number, layer in enumerate(self.stack):
            values = layer(values.clamp(min=0) if number else values)
        return values


ALTERNATIVES = [AsAClass]
