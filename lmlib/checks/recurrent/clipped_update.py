import torch

from lmlib.checks.spec import Case, Hints, PublicCheck
from lmlib.checks.tensors import FLOAT32

CHECK = PublicCheck(
    given="""
        a = torch.tensor([10.0, 10.0], requires_grad=True)
        b = torch.tensor([10.0], requires_grad=True)
        loss = 2 * a[0] - 3 * a[1] + 6 * b[0]
        def step():  # gradient descent with a learning rate of 1
            a.data -= a.grad
            b.data -= b.grad
        def with_old_gradient(weight):
            weight.grad = torch.full_like(weight, 5.0)
            return weight
    """,
    tools={"torch": torch},
    cases=(
        Case(
            "clipped_update(loss, [a, b], 3.5, step), a, b",
            (7, [9, 11.5], [7]),
            "the gradient (2, −3, 6) has norm √(4 + 9 + 36) = 7, so it is halved to (1, −1.5, 3), "
            "and the step takes that from the weights, which were all 10",
            within=FLOAT32,
        ),
        Case(
            "clipped_update(loss, [a, b], 14.0, step), a, b",
            (7, [8, 13], [4]),
            "7 is under the limit, so the step takes the whole of (2, −3, 6)",
            within=FLOAT32,
        ),
        Case(
            "clipped_update(loss, [a, with_old_gradient(b)], 14.0, step), a, b",
            (7, [8, 13], [4]),
            "the 5 left in b.grad is discarded, so the step takes (2, −3, 6)",
            within=FLOAT32,
            law="old-gradients-kept",
        ),
        Case(
            "clipped_update(0 * loss, [a, b], 3.5, step), a, b",
            (0, [10, 10], [10]),
            "a gradient of zero is under the limit, and moves nothing",
            within=FLOAT32,
        ),
    ),
    mistakes={
        "clipped-before-backward": "You clip before `backward`, when there is no gradient yet to "
        "measure. The order is: clear, backward, clip, step.",
        "step-sees-no-clipping": "The step used the unclipped gradient. Either you clip after "
        "`step()`, which is too late, or the scaled gradients are never stored back in `.grad`.",
        "each-tensor-alone": "Each tensor is clipped by its own norm, which changes the "
        "gradient's direction. Use one norm, and one factor, for all the weights.",
        "each-number-alone": "Each number is clamped separately, which changes the gradient's "
        "direction. Multiply them all by the same factor.",
        "always-rescaled": "A short gradient is stretched up to the limit. Leave it alone "
        "unless its norm is above `max_norm`.",
        "norms-added": "You add the tensors' norms. Add their squares, and take one square root.",
        "no-square-root": "You use the sum of squares. The norm is its square root.",
        "old-gradients-kept": "`backward` adds to whatever is in `.grad`. Clear each weight's "
        "gradient before calling it.",
        "returns-clipped-norm": "You return the norm after clipping. Return what it was before.",
        "no-step": "The weights do not move. Call `step()` once, after clipping.",
    },
    hints=Hints(
        idea="Treat all the gradients as one long arrow. If it is too long, shorten it and keep "
        "its direction. That can only be done after `backward`, and only helps before `step`.",
        formula="‖g‖ = √(Σ gᵢ²), over every number of every weight's .grad.\n"
        "If ‖g‖ > max_norm, then g ← g × max_norm / ‖g‖.",
        outline="""
            1. Set each weight's .grad to None, and call backward on the loss.
            2. Add up the squares of all the gradients, and take the square root.
            3. If that is above the limit, multiply each .grad, in place, by the same factor.
            4. Call step, and return the norm from 2.
        """,
    ),
    forbidden=("torch.nn.utils.clip_grad_norm_", "torch.nn.utils.clip_grads_with_norm_"),
    in_place=True,
)
