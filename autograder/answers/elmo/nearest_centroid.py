import torch
from torch import Tensor

from autograder.answers.spec import edit, rewrite

TABLE, CHOICE = "(queries @ directions.T)", ".argmax(dim=1)"
OWN, LENGTHS = "examples[senses == sense]", "centroids.norm(dim=1, keepdim=True)"
UNIT = f"nn.functional.normalize({OWN}, dim=1)"
MUTANTS = [
    rewrite(
        "nearest-example",
        "return senses[(queries @ nn.functional.normalize(examples, dim=1).T).argmax(dim=1)]",
    ),
    edit("distance", TABLE, "(-torch.cdist(queries, centroids))"),
    edit("dot-product", f" / {LENGTHS}", ""),
    edit("dot-product", LENGTHS, "centroids.norm(dim=0, keepdim=True)"),
    edit("dot-product", LENGTHS, f"{LENGTHS} ** 2"),
    edit("examples-scaled", OWN, UNIT),
    edit("examples-scaled", OWN, UNIT, f" / {LENGTHS}", ""),
    edit("not-the-mean", ".mean(dim=0)", "[-1]"),
    edit("not-the-mean", ".mean(dim=0)", ".median(dim=0).values"),
    edit("not-the-largest", CHOICE, ".argmin(dim=1)"),
    edit("not-the-largest", CHOICE, f".abs(){CHOICE}"),
    edit("wrong-axis", CHOICE, ".argmax(dim=0)"),
    edit("wrong-axis", CHOICE, ".argmax()"),
    edit("cosines-returned", CHOICE, ".max(dim=1).values"),
    edit("cosines-returned", CHOICE, ".max(dim=1).values / queries.norm(dim=1)"),
    edit("cosines-returned", CHOICE, ".max(dim=1)"),
    edit("senses-miscounted", " + 1", ""),
    edit("senses-miscounted", "int(senses.max()) + 1", "len(senses)"),
    edit("order-assumed", "range(count)", "dict.fromkeys(senses.tolist())"),
    edit("order-assumed", OWN, "examples.split(senses.bincount().tolist())[sense]"),
    edit("axis-dropped", CHOICE, f"{CHOICE}.squeeze()"),
]


def query_by_query(examples: Tensor, senses: Tensor, queries: Tensor) -> object:
    groups: dict[int, list[Tensor]] = {}
    for example, sense in zip(examples.double(), senses.tolist(), strict=True):
        groups.setdefault(sense, []).append(example)
    means = {sense: torch.stack(group).mean(0) for sense, group in groups.items()}

    def best(query: Tensor) -> int:
        return max(means, key=lambda sense: float(torch.cosine_similarity(query, means[sense], 0)))

    return [best(query) for query in queries.double()]


def from_sums(examples: Tensor, senses: Tensor, queries: Tensor) -> object:
    """A sum points the same way as a mean, and between unit vectors distance follows angle."""
    sums = torch.zeros(len(senses.bincount()), examples.shape[1]).index_add(0, senses, examples)
    unit = torch.nn.functional.normalize
    return torch.cdist(unit(sums), unit(queries)).argmin(0).int()


ALTERNATIVES = [query_by_query, from_sums]
