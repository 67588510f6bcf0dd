import torch
from torch import Tensor

from autograder.answers.spec import edit

UNIT = "nn.functional.normalize(vectors, dim=-1)"
COSINES = f"{UNIT} @ (query / query.norm())"
MASKED, BEST = "cosines.masked_fill(~is_word, -math.inf)", "best.topk(count).indices.tolist()"
PAIR = "(row, int(places[row]))"
MUTANTS = [
    edit("dot-product", UNIT, "vectors"),
    edit("distance", COSINES, "-(vectors - query).norm(dim=-1)"),
    edit("wrong-axis", ", dim=-1", ""),
    edit("padding-chosen", MASKED, "cosines"),
    edit("padding-chosen", "< lengths", "<= lengths"),
    edit("padding-chosen", "~is_word", "is_word"),
    edit("padding-scores-zero", MASKED, "(cosines * is_word)"),
    edit(
        "zero-padding",
        UNIT,
        "(vectors / vectors.norm(dim=-1, keepdim=True))",
        MASKED,
        "(cosines - 1e9 * ~is_word)",
    ),
    edit("last-word-skipped", "lengths[:, None]", "lengths[:, None] - 1"),
    edit("last-word-skipped", "lengths[:, None]", "lengths[:, None] - 2"),
    edit(
        "sentence-repeated",
        f"best, places = {MASKED}.max(dim=1)",
        f"best = {MASKED}.flatten()",
        PAIR,
        "divmod(row, vectors.shape[1])",
    ),
    edit("farthest-first", BEST, "best.argsort()[:count].tolist()"),
    edit("farthest-first", BEST, "best.argsort()[-count:].tolist()"),
    edit("sign-ignored", "cosines.masked_fill", "cosines.abs().masked_fill"),
    edit(
        "places-not-matched", f"[{PAIR} for row in {BEST}]", f"list(zip({BEST}, places.tolist()))"
    ),
    edit("wrong-pairs", PAIR, "(int(places[row]), row)"),
    edit("wrong-pairs", PAIR, "(row, float(best[row]))"),
    edit("wrong-pairs", "topk(count)", "topk(len(best))"),
    edit("changes-argument", "(query / query.norm())", "query.div_(query.norm())"),
]


def sentence_by_sentence(query: Tensor, vectors: Tensor, lengths: Tensor, count: int) -> Tensor:
    offers = []
    for row, (tokens, length) in enumerate(zip(vectors, lengths, strict=True)):
        cosines = torch.cosine_similarity(tokens[:length], query[None])
        offers.append((-float(cosines.max()), row, int(cosines.argmax())))
    return torch.tensor([offer[1:] for offer in sorted(offers)[:count]])


ALTERNATIVES = [sentence_by_sentence]
