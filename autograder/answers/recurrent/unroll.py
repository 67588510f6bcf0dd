from collections.abc import Callable

import torch
from torch import Tensor

from autograder.answers.spec import edit

STACK = "torch.stack(states, dim=1)"
ZEROS = "inputs.new_zeros(len(inputs), size)"
STEP = "state = step(x, state)\n        states.append(state)"
MUTANTS = [
    edit("view-for-transpose", STACK, "torch.stack(states).view(len(inputs), -1, size)"),
    edit(
        "view-for-transpose", "inputs.unbind(1)", "inputs.reshape(-1, len(inputs), inputs.shape[2])"
    ),
    edit("time-first", STACK, "torch.stack(states)"),
    edit("joined-not-stacked", "torch.stack", "torch.cat"),
    edit(
        "state-not-passed-on", STEP, "states.append(step(x, state))", "1), state", "1), states[-1]"
    ),
    edit("state-not-passed-on", STEP, "states.append(step(x, state))"),
    edit("ignores-given-state", "state is None", "True"),
    edit("states-one-late", STEP, "states.append(state)\n        state = step(x, state)"),
    edit("states-one-late", "states = []", "states = [state]"),
    edit("state-as-condition", "state is None", "not state"),
    edit("last-row-for-last-state", "1), state", f"1), {STACK}[-1]"),
    edit("zeros-of-wrong-size", ZEROS, "torch.zeros_like(inputs[:, 0])"),
    edit("cuts-the-gradient", "step(x, state)", "step(x, state.detach())"),
    edit("cuts-the-gradient", "1), state", "1), state.detach()"),
    edit("wrong-device", "inputs.new_zeros", "torch.zeros"),
]


def filled_in(
    step: Callable[[Tensor, Tensor], Tensor], inputs: Tensor, size: int, state: Tensor | None
) -> list[Tensor]:
    batch, time, _ = inputs.shape
    result = torch.empty(time, batch, size, device=inputs.device)
    now = torch.zeros(batch, size).to(inputs.device) if state is None else state
    for t in range(time):
        result[t] = now = step(inputs[:, t], now)
    return [result.transpose(0, 1), result[-1]]


ALTERNATIVES = [filled_in]
