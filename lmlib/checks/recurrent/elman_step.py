from math import tanh

import torch

from lmlib.checks.spec import Case, Hints, PublicCheck
from lmlib.checks.tensors import FLOAT32

CHECK = PublicCheck(
    given="""
        W = torch.tensor([[1.0, 0.0, 2.0], [0.0, -1.0, 0.0]])
        U = torch.tensor([[0.0, 1.0], [0.5, 0.0]])
        b = torch.tensor([0.1, 0.3])
        x = torch.tensor([[0.5, 1.0, 0.0]])
        state = torch.tensor([[0.4, -0.2]], requires_grad=True)
    """,
    tools={"torch": torch},
    cases=(
        Case(
            "elman_step(x, state, W, U, b)",
            [[tanh(0.4), tanh(-0.5)]],
            "W x = (0.5, −1) and U h = (−0.2, 0.2); with b the sum is (0.4, −0.5); then tanh",
            within=FLOAT32,
        ),
        Case(
            "elman_step(x, torch.zeros(1, 2), W, U, b)",
            [[tanh(0.6), tanh(-0.7)]],
            "the state adds nothing, so this is the tanh of (0.5, −1) + (0.1, 0.3)",
            within=FLOAT32,
        ),
        Case(
            "elman_step(torch.eye(3), torch.zeros(3, 2), W, U, b)",
            [[tanh(1.1), tanh(0.3)], [tanh(0.1), tanh(-0.7)], [tanh(2.1), tanh(0.3)]],
            "each of the three rows picks out one column of W; add b, and take the tanh",
            within=FLOAT32,
        ),
        Case(
            "torch.autograd.grad(elman_step(x, state, W, U, b)[0, 0], state)[0]",
            [[0, 1 - tanh(0.4) ** 2]],
            "the first new unit is tanh(0.6 + 0 × h₀ + 1 × h₁), and tanh′ is 1 − tanh²",
            within=FLOAT32,
            law="cuts-the-gradient",
        ),
    ),
    mistakes={
        "recurrent-weights-transposed": "U is applied the wrong way round. It is square, so no "
        "shape complains. A batch holds its states as rows, and the row form of U h needs Uᵀ.",
        "shapes-do-not-fit": "The shapes do not fit. A batch holds its vectors as rows, so W x "
        "becomes a product of [batch, features] with the transpose of W, and likewise for U.",
        "view-for-transpose": "A matrix is reshaped where it should be transposed. `view` and "
        "`reshape` keep the numbers in reading order; `.T` swaps the axes.",
        "no-bias": "The bias b is missing from the sum.",
        "no-tanh": "The sum is returned as it is. Without tanh the state can grow without limit.",
        "wrong-activation": "The non-linearity is not tanh. A state's units lie between −1 and 1.",
        "tanh-of-a-part": "tanh is applied to only some of the terms, or to each separately. Add "
        "all three first, and take one tanh of the sum.",
        "ignores-the-state": "The old state has no effect, so nothing is remembered. Add U h.",
        "cuts-the-gradient": "The values are right, but no gradient reaches the old state. Use "
        "torch operations throughout, with no detach, NumPy or torch.tensor(…).",
    },
    hints=Hints(
        idea="This is one hidden layer with two inputs: the word's vector and the old state.",
        formula="h′ = tanh(W x + U h + b).\n"
        "With vectors as the rows of a matrix X, each product A x becomes X Aᵀ.",
        outline="""
            1. Multiply x by the transpose of W, which gives [batch, size].
            2. Multiply the state by the transpose of U, which gives the same shape.
            3. Add the two and b, and apply torch.tanh.
        """,
    ),
    forbidden=("torch.nn.RNN", "torch.nn.RNNCell", "torch.rnn_tanh_cell"),
)
