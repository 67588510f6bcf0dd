import torch

from lmlib.checks.spec import Case, Hints, PublicCheck
from lmlib.checks.tensors import FLOAT32

CHECK = PublicCheck(
    given="""
        weights, bias = torch.tensor([[2., -4.]]), torch.tensor([1., 3.])
        def measure(weights, bias, batch):  # a made-up loss: 6 at first
            return float(weights.abs().sum()), torch.tensor([[1., 3.]]), torch.tensor([2., -5.])
    """,
    tools={"torch": torch},
    cases=(
        Case(
            'sgd_step(weights, bias, "a batch", measure, 0.1, 0.0, True), weights, bias',
            (6, [[1.9, -4.3]], [0.8, 3.5]),
            "the loss before the step; weights [2, −4] − 0.1 × [1, 3]; bias [1, 3] − 0.1 × [2, −5]",
            within=FLOAT32,
        ),
        Case(
            'sgd_step(weights, bias, "a batch", measure, 0.1, 0.5, True), weights, bias',
            (6, [[1.8, -4.1]], [0.8, 3.5]),
            "the weights are [2, −4] − 0.1 × ([1, 3] + 0.5 × [2, −4]). The bias has no decay",
            within=FLOAT32,
        ),
        Case(
            'sgd_step(weights, bias, "a batch", measure, 0.1, 0.5, False), weights, bias',
            (6, [[2, -4]], [1, 3]),
            "with train=False the loss is measured and nothing changes",
            within=FLOAT32,
            law="learns-in-validation",
        ),
    ),
    mistakes={
        "learns-in-validation": "The model changes when `train` is False. It would learn from "
        "the validation text, whose score would then flatter it. Put the whole update, decay and "
        "bias included, under `if train`.",
        "not-in-place": "The caller's tensors do not change. `x = x - y` makes a new tensor and "
        "renames it inside your function; `x -= y` changes the one that you were given.",
        "uphill": "You add the gradient, which raises the loss. Subtract it.",
        "no-decay": "`decay` has no effect. Add decay × weights to the weights' gradient.",
        "bias-decays": "You apply the decay to the bias too. It is for the weights only.",
        "decay-without-rate": "The decay is not multiplied by the learning rate. It is part of "
        "the gradient, so the rate scales both.",
        "decay-doubled": "Your decay is twice too strong. The penalty is (λ/2) ΣW², whose "
        "gradient is λW.",
        "decay-after-step": "You shrink the weights after moving them. Both terms are worked out "
        "from the weights as they were before the step.",
        "bias-not-updated": "The bias never changes. It takes a step along its own gradient.",
        "wrong-loss": "Return the loss as `measure` gave it before the step, with no penalty "
        "added, whether or not you train.",
    },
    hints=Hints(
        idea="Always measure. Only when training, move each tensor a little against its "
        "gradient, changing the tensor itself.",
        formula="W ← W − η (∂L/∂W + λW) and b ← b − η ∂L/∂b, where η is `rate` and λ is `decay`.",
        outline="""
            1. Call `measure` once, and unpack its three results.
            2. If training, update the weights with -=, and then the bias.
            3. In either case, return the loss from step 1.
        """,
    ),
    forbidden=("torch.optim",),
    in_place=True,
)
