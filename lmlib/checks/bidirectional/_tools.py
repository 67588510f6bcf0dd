"""What this notebook's checks of torch code share."""

import torch
from torch import nn

from lmlib.checks.spec import Case
from lmlib.checks.tensors import follows_device
from lmlib.neural import PAD

TOOLS = {"torch": torch, "nn": nn, "PAD": PAD, "follows_device": follows_device}


def device_case(arguments: str) -> Case:
    why = "with the inputs on a GPU, every tensor must be there too"
    return Case(f"follows_device({arguments})", True, why, law="wrong-device")


def device_advice(argument: str) -> str:
    return (
        "You make a tensor on the CPU, which fails when the inputs are on a GPU. Give it "
        f"device={argument}.device, or do without it."
    )
