"""Checks of torch code: devices, global state, compiled calls and fixed weights."""

import subprocess
import sys
from textwrap import dedent

import pytest
import torch
from torch import nn

from lmlib.checks.attempt import attempt
from lmlib.checks.tensors import fixed, follows_device, with_fixed_weights


@pytest.mark.parametrize(
    ("function", "follows"),
    [
        (lambda x: x + torch.zeros(3, device=x.device), True),
        (lambda x: x * torch.tensor(2.0), True),
        (lambda x: x[torch.arange(2)], True),
        (lambda x: x + torch.zeros(3).to(x), True),
        (lambda x: x + torch.zeros(3), False),
        (lambda x: torch.zeros(2, 2) @ x, False),
        (lambda x: torch.ones(x.shape), False),
        (lambda x: x + torch.eye(3)[x[:, 0].long()], False),
        (lambda x: x.long() // x.long() + torch.zeros(3), False),
        (lambda x: torch.eye(3)[x.long()].to(x.device), False),
        (lambda x: x.clone().t_() @ x, True),
        (lambda x: torch.empty(2, 3).copy_(x), False),
        (lambda x: torch.empty_like(x).copy_(torch.ones(2, 3)), True),
    ],
)
def test_a_tensor_on_the_wrong_device_is_seen_without_a_gpu(function, follows):
    assert follows_device(function, torch.ones(2, 3)) == follows


def test_a_learners_global_settings_neither_upset_a_check_nor_are_lost():
    def report():
        made = torch.ones(1, requires_grad=True) * 2
        return [str(made.dtype), made.device.type, made.requires_grad]

    torch.set_default_dtype(torch.float64)
    torch.set_default_device("meta")
    try:
        with torch.no_grad():
            assert attempt(lambda f: f(), report, 5).value == ["torch.float32", "cpu", True]
            assert report() == ["torch.float64", "meta", False]
    finally:
        torch.set_default_dtype(torch.float32)
        torch.set_default_device(None)


@pytest.mark.parametrize(
    ("answer", "flagged"),
    [
        (lambda x: torch.log_softmax(x, 0), True),
        (lambda x: x.log_softmax(0), True),
        (lambda x: nn.LogSoftmax(0)(x), True),
        (lambda x: x - x.exp().sum().log(), False),
    ],
)
def test_a_compiled_call_is_seen_however_it_is_spelled(answer, flagged):
    result = attempt(lambda f: f(torch.ones(3)), answer, 5, ["torch.log_softmax"])
    assert bool(result.forbidden_call) == flagged


def test_fixed_weights_do_not_depend_on_which_way_round_a_matrix_is_stored():
    layer = with_fixed_weights(nn.Linear(3, 5))
    assert torch.equal(layer.weight.T, fixed(3, 5))
    assert layer.bias.all()


def test_a_device_check_does_not_wait_for_torchs_compiler():
    code = """
        import sys, torch
        from lmlib.checks.tensors import follows_device

        for function, follows in [
            (lambda x: (x @ x.T).tanh().sum(), True),
            (lambda x: (x[[0]] + 1).log_softmax(1).mul_(2) + torch.ones(3), False),
            (lambda x: torch.arange(3) < x, False),
            (lambda x: torch.eye(3)[x.long()], False),
            (lambda x: torch.tensor(0.0).add_(x.sum()), False),
            (lambda x: x.nonzero(), True),
            (lambda x: x + x.T, True),  # The shapes clash, which is for other cases to say.
        ]:
            assert follows_device(function, torch.ones(2, 3)) == follows
        assert not {"torch._dynamo", "sympy"} & set(sys.modules)
    """
    subprocess.run([sys.executable, "-c", dedent(code)], check=True)
