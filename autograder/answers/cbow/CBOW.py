from collections.abc import Callable

from torch import Tensor, nn

from autograder.answers.spec import edit
from lmlib.neural import PAD

POOL = "self.pool(vectors, mask)"
MEAN = "(vectors * mask.unsqueeze(-1)).sum(1) / mask.sum(1, keepdim=True)"
MUTANTS = [
    edit("padding-in-pool", "ids != PAD", "ids.clamp(min=0) != PAD"),
    edit("padding-in-mean", POOL, "vectors.mean(dim=1)"),
    edit("own-pooling", POOL, MEAN),
    edit("looks-up-padding", "ids.clamp(min=0)", "ids"),
    edit("drops-unknown", "ids != PAD", "ids > 0"),
    edit("mask-reversed", "ids != PAD", "ids == PAD"),
    edit("mask-shape", POOL, "self.pool(vectors, mask.unsqueeze(-1))"),
    edit("wrong-call", "embedding(ids.clamp(min=0))", "embedding[ids.clamp(min=0)]"),
    edit("wrong-call", POOL, "self.pool(vectors)"),
    edit("no-output-layer", f"self.output({POOL})", POOL),
    edit("pools-scores", f"self.output({POOL})", "self.pool(self.output(vectors), mask)"),
    edit("not-raw-scores", f"{POOL})", f"{POOL}).softmax(dim=1)"),
    edit("not-raw-scores", f"{POOL})", f"{POOL}).log_softmax(dim=1)"),
    edit("no-gradient", POOL, f"{POOL}.detach()"),
    edit("wrong-device", "ids.clamp(min=0)", "ids.where(mask, torch.zeros(ids.shape).long())"),
]


class WithItsOwnProduct(nn.Module):
    def __init__(
        self, V: int, size: int, classes: int, pool: Callable[[Tensor, Tensor], Tensor]
    ) -> None:
        super().__init__()
        self.last, self.embedding, self.pool = nn.Linear(size, classes), nn.Embedding(V, size), pool

    def forward(self, ids: Tensor) -> Tensor:
        vectors = self.embedding.weight[ids.masked_fill(ids == PAD, 1)]
        return self.pool(vectors, ids >= 0) @ self.last.weight.T + self.last.bias


ALTERNATIVES = [WithItsOwnProduct]
