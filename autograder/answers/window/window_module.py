import torch
from torch import Tensor, nn

from autograder.answers.spec import Mutant, edit, rewrite


def with_forward(mistake: str, x: str, inputs: str = "width * d") -> Mutant:
    return rewrite(
        mistake,
        f"""
        class Model(nn.Module):
            def __init__(self):
                super().__init__()
                self.embed = embed
                self.first, self.second = nn.Linear({inputs}, H), nn.Linear(H, d)

            def forward(self, windows):
                vectors = self.embed(windows)
                return self.second(self.first({x}).relu())

        return Model()
        """,
    )


MUTANTS = [
    with_forward("reversed-window", "vectors.flip(1).flatten(1)"),
    with_forward("interleaved", "vectors.transpose(1, 2).flatten(1)"),
    with_forward("averaged", "vectors.mean(1)", inputs="d"),
    with_forward("wrong-device", "torch.zeros(len(windows), width * d) + vectors.flatten(1)"),
    edit("no-non-linearity", " nn.ReLU(),", ""),
    edit("other-non-linearity", "nn.ReLU()", "nn.Tanh()"),
    edit("not-flattened", " nn.Flatten(),", ""),
    edit("not-flattened", "nn.Flatten()", "nn.Flatten(0)"),
    edit("sizes-swapped", "(width * d, H)", "(H, width * d)", "(H, d)", "(d, H)"),
    edit("no-bias", "(H, d)", "(H, d, bias=False)"),
    edit("no-bias", "(width * d, H)", "(width * d, H, bias=False)"),
    edit("extra-step", "projection)", "projection, nn.ReLU())"),
    edit("extra-step", "projection)", "projection, nn.LogSoftmax(-1))"),
    edit("extra-step", "projection)", "projection, nn.Softmax(-1))"),
    edit("copied", "return", "import copy; return", "(embed,", "(copy.deepcopy(embed),"),
    with_forward("looks-inside", "self.embed.weight[windows].flatten(1)"),
    rewrite("class-returned", "class Model(nn.Module): pass\nreturn Model"),
    rewrite(
        "layers-not-kept",
        """
        class Model(nn.Module):
            def __init__(self):
                super().__init__()
                self.embed = embed

            def forward(self, windows):
                z = nn.Linear(width * d, H)(self.embed(windows).flatten(1)).relu()
                return nn.Linear(H, d)(z)

        return Model()
        """,
    ),
]


class Subclass(nn.Module):
    def __init__(self, embed: nn.Module, width: int, d: int, H: int) -> None:
        super().__init__()
        self.out, self.look_up, self.mix = nn.Linear(H, d), embed, nn.Linear(d * width, H)

    def forward(self, windows: Tensor) -> object:
        return self.out(self.mix(torch.cat(self.look_up(windows).unbind(1), 1)).clamp(min=0))


def as_a_subclass(embed: nn.Module, width: int, d: int, H: int) -> nn.Module:
    return Subclass(embed, width, d, H)


ALTERNATIVES = [as_a_subclass]
