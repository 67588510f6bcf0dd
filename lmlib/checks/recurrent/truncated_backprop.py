import torch

from lmlib.checks.spec import Case, Hints, PublicCheck

CHECK = PublicCheck(
    given="""
        stream = torch.tensor([10, 11, 12, 13, 14, 15, 16])
        weight = torch.tensor(1.0, requires_grad=True)
        calls = []
        def learn(inputs, targets, state):  # its "loss" is the mean target
            new = (0 if state is None else state) + weight * inputs.sum(1)
            [gradient] = torch.autograd.grad(new.sum(), weight, retain_graph=True)
            calls.append(dict(inputs=inputs, targets=targets, state=state, gradient=gradient))
            return targets.float().mean().item(), new
        def each_call(what, stream, rows, chunk):
            truncated_backprop(stream, rows, chunk, learn)
            return [call[what] for call in calls]
    """,
    tools={"torch": torch},
    cases=(
        Case(
            'each_call("inputs", stream, rows=2, chunk=2)',
            [[[10, 11], [13, 14]], [[12], [15]]],
            "the rows of inputs are 10 11 12 and 13 14 15; two columns, then the one that is left",
        ),
        Case(
            'each_call("targets", stream, rows=2, chunk=2)',
            [[[11, 12], [14, 15]], [[13], [16]]],
            "each target is the token after its input",
        ),
        Case(
            'each_call("state", stream, rows=2, chunk=2)',
            [None, [21, 27]],
            "no state at first; then what the first call returned, 10 + 11 and 13 + 14",
            law="state-reset",
        ),
        Case(
            'each_call("gradient", stream, rows=2, chunk=2)',
            [48, 27],
            "a gradient stays within its chunk: 10 + 11 + 13 + 14, and then only 12 + 15",
            law="not-detached",
        ),
        Case(
            "truncated_backprop(stream, 2, 2, learn)",
            13.5,
            "four predictions with a mean loss of 13 and two with 14.5: (52 + 29) / 6",
            law="mean-of-chunk-means",
        ),
        Case(
            'each_call("targets", stream[:6], rows=2, chunk=5)',
            [[[11, 12], [13, 14]]],
            "six tokens make five predictions, so each row gets two, and the last is dropped",
            law="leftover",
        ),
        Case(
            "truncated_backprop(stream[:6], 2, 1, learn)",
            12.5,
            "the mean is over the four predictions that are made: (11 + 12 + 13 + 14) / 4",
            law="leftover",
        ),
    ),
    mistakes={
        "not-detached": "The state still carries the earlier chunks' history, so `backward` would "
        "run into them, and fail or grow ever slower. Pass on the result of `state.detach()`.",
        "state-reset": "The state is reset inside the stream, so the model forgets everything at "
        "each cut. Keep its values and drop only its history.",
        "view-for-transpose": "The stream is dealt out like cards, so neighbours in a row are not "
        "neighbours in the text. Give each row one unbroken stretch: shape it as [rows, length].",
        "not-shifted": "The targets are the inputs, so the model would learn to copy. Each "
        "target is the next token of the stream.",
        "shifted-twice": "A target is two tokens ahead of its input. Shift once, before cutting.",
        "shifted-within-rows": "Each row loses a prediction, because you cut the rows before you "
        "shift. Make inputs and targets from the whole stream first.",
        "last-chunk-dropped": "The last columns are never read. A final chunk may be short.",
        "mean-of-chunk-means": "Every chunk counts the same, although the last is shorter. "
        "Weight each chunk's mean by its number of predictions.",
        "leftover": "The end of the stream is miscounted. N + 1 tokens make N predictions; each "
        "row gets N // rows; and the rest are neither made nor counted in the mean.",
    },
    hints=Hints(
        idea="Lay the text out like the lines of a page, and read all the lines at once, a few "
        "columns at a time. The state's values cross each cut, and its gradient does not.",
        formula="length = (len(stream) − 1) // rows. Row r's inputs start at token r × length, "
        "and its targets one token later.\nmean = Σ (chunk's mean × its predictions) / "
        "(rows × length).",
        outline="""
            1. Take rows × length tokens as inputs, and the same number from one later as targets.
            2. Reshape both to [rows, length].
            3. Starting with None, call learn on each run of `chunk` columns, left to right.
            4. After each call, detach the state, and add the loss times the number of targets.
            5. Divide the total by the number of predictions.
        """,
    ),
)
