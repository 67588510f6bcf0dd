"""What the checks of tensor code in this notebook have in common."""

import torch

from lmlib.checks.spec import Case
from lmlib.checks.tensors import follows_device

TOOLS = {"torch": torch, "follows_device": follows_device}
WRONG_DEVICE = (
    "Your numbers are right, but you make a new tensor on the CPU whatever device the arguments "
    "are on, so the code would fail on a GPU. Say where it belongs, as in torch.zeros(3, 4, "
    "device=x.device) or x.new_zeros(3, 4), where x is a tensor of floats that you were given."
)


def device_case(call: str) -> Case:
    return Case(
        f"follows_device({call})",
        True,
        "this helper of the check's asks whether the call would work with its tensors on a GPU",
        law="wrong-device",
    )
