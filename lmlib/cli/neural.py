"""`lmkit train`, `eval`, `generate`, `embed` and `pack`."""

import json
import os
import time
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from lmlib.errors import UserError

if TYPE_CHECKING:
    from lmlib.neural.tokens import Data, Unit

Command = Callable[..., None]
_PATH = click.Path(path_type=Path)
_POSITIVE = click.FloatRange(0, min_open=True)
_TEXT_HELP = "Files or folders."
encoding_option = click.option(
    "--encoding", default="utf-8", show_default=True, help="Of the text files."
)
device_option = click.option("--device", help="cpu, cuda or mps. By default a GPU if there is one.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def text_options(command: Command) -> Command:
    """--corpus NAME, or --text with any number of paths after it."""
    for option in (
        encoding_option,
        click.argument("more", nargs=-1, type=_PATH, metavar=""),
        click.option("--text", multiple=True, type=_PATH, metavar="PATH…", help=_TEXT_HELP),
        click.option("--corpus", metavar="NAME", help="One of `lmkit data list`."),
    ):
        command = option(command)
    return command


def unit_options(command: Command) -> Command:
    command = click.option("--characters", is_flag=True, help="Model characters, not words.")(
        command
    )
    return click.option("--pretokenized", is_flag=True, help="Split lines at white space only.")(
        command
    )


@click.command()
@click.argument("kind", metavar="MODEL")
@text_options
@unit_options
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path))
@click.option("--profile", type=click.Choice(["tiny", "cpu", "gpu"]), help="The model's size.")
@click.option("--epochs", type=_POSITIVE, help="Passes over the text.")
@click.option("--learning-rate", type=_POSITIVE)
@click.option("--batch", type=click.IntRange(1), help="Tokens in a step.")
@click.option("--size", type=int, help="Of the word vectors and the hidden state.")
@click.option("--seed", type=click.IntRange(0, 2**31))
@device_option
@json_option
def train(
    kind: str,
    out: Path,
    profile: str | None,
    size: int | None,
    device: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Train a MODEL (loglinear, window, rnn, lstm, bilm or charbilm) into a folder.

    Run the same command again to resume after an interruption.
    """
    started = time.perf_counter()
    _require_torch()
    from dataclasses import replace

    from lmlib.corpora import current_profile
    from lmlib.evaluation import perplexity_of
    from lmlib.neural.checkpoints import train_into
    from lmlib.neural.devices import choose_device, describe
    from lmlib.neural.monitors import Terminal
    from lmlib.neural.presets import Preset, preset

    if profile:
        os.environ["LMKIT_PROFILE"] = profile
    profile, where = current_profile(), choose_device(device)
    if profile == "gpu" and where.type == "cpu" and not device:
        raise UserError("The gpu profile needs a GPU, and torch finds none. Use --profile cpu.")
    changes = {name: options.pop(name) for name in ("epochs", "learning_rate", "batch", "seed")}
    chosen, data = preset(kind, profile), _data(**options)
    chosen = chosen if profile == "tiny" else chosen.fitted_to(data)
    chosen = Preset(
        chosen.architecture if size is None else replace(chosen.architecture, size=size),
        replace(chosen.recipe, **{name: new for name, new in changes.items() if new is not None}),
    )
    monitor = Terminal()
    monitor.say(
        f"Profile: {profile}. Device: {describe(where)}. "
        f"{len(data.train):,} training tokens, V = {len(data.vocabulary):,}."
    )
    model = train_into(out, chosen, data, where, monitor, started)
    run = model.run
    result = {
        "valid_perplexity": run.best.valid_perplexity,
        "test_perplexity": perplexity_of(model.score(data.test)),
        "seconds": run.seconds,
        "history": [
            {
                "seconds": each.seconds,
                "valid_perplexity": each.valid_perplexity,
                "epoch": each.epoch,
            }
            for each in run.history
        ],
        "parameters": model.parameters,
        "tokens_per_second": run.history[-1].predictions / run.seconds,
        "device": run.device,
    }
    summary = (
        "Perplexity {valid_perplexity:.1f} on validation and {test_perplexity:.1f} on test, with "
        "{parameters:,} parameters, after {seconds:.0f} s."
    )
    click.echo(json.dumps(result) if as_json else f"{summary.format_map(result)} Saved in {out}.")


@click.command("eval")
@click.argument("checkpoint", metavar="DIR", type=_PATH)
@text_options
@click.option("--part", type=click.Choice(["valid", "test"]), default="test", help="Of a corpus.")
@device_option
@json_option
def evaluate(
    checkpoint: Path,
    corpus: str | None,
    text: tuple[Path, ...],
    more: tuple[Path, ...],
    encoding: str,
    part: str,
    device: str | None,
    as_json: bool,
) -> None:
    """Score text with the model that `lmkit train` saved in DIR. Each file is a document."""
    _require_torch()
    from lmlib import corpora
    from lmlib.evaluation import perplexity_of
    from lmlib.neural.elsewhere import open_checkpoint
    from lmlib.neural.tokens import Tokens
    from lmlib.neural.user_text import read_document, text_files
    from lmlib.vocabulary import UNK_ID

    paths = _paths(corpus, (*text, *more))
    model = open_checkpoint(checkpoint, device)
    if corpus and model.unit == "characters":
        raise UserError(f"{checkpoint} reads characters, and a corpus is words. Use --text.")
    if corpus:
        documents = getattr(corpora.corpus(corpus), part).raw
    else:
        documents = (read_document(path, model.unit, encoding) for path in text_files(paths))
    tokens = Tokens.encode(documents, model.vocabulary)
    result = {
        "perplexity": perplexity_of(model.score(tokens)),
        "predictions": len(tokens),
        "oov": int((tokens.ids == UNK_ID).sum()),
    }
    summary = (
        "Perplexity {perplexity:.2f} over {predictions:,} predictions, {oov:,} of them unknown."
    )
    click.echo(json.dumps(result) if as_json else summary.format_map(result))


@click.command()
@click.argument("checkpoint", metavar="DIR", type=_PATH)
@click.option("--prompt", default="", help="Text to carry on from.")
@click.option("--sentences", default=5, show_default=True, type=click.IntRange(1, 10_000))
@click.option("--temperature", default=1.0, show_default=True, help="Lower is safer; 0 is greedy.")
@click.option("--top-k", type=int, help="Draw from the k likeliest tokens only.")
@click.option("--top-p", default=1.0, help="Draw from the likeliest that hold this probability.")
@click.option("--seed", type=click.IntRange(0), help="For the same text every time.")
@device_option
def generate(
    checkpoint: Path, prompt: str, sentences: int, seed: int | None, device: str | None, **how: Any
) -> None:
    """Write text with the model that `lmkit train` saved in DIR. It never writes <unk>."""
    _require_torch()
    from lmlib.neural.elsewhere import open_checkpoint
    from lmlib.sampling import sample
    from lmlib.text import detokenize, split_line
    from lmlib.words import EOS, UNK

    model = open_checkpoint(checkpoint, device)
    line = split_line(prompt, model.unit)
    if unknown := [word for word in line if word not in model.vocabulary]:
        click.echo(f"The model reads these as {UNK}: {' '.join(unknown)}", err=True)
    history: list[str] = []
    for number in range(sentences):
        own_seed = None if seed is None else seed * sentences + number
        most = 400 if model.unit == "characters" else 80
        line += sample(model, history + line, max_words=most, seed=own_seed, avoid=[UNK], **how)
        click.echo(detokenize(line, model.unit))
        # The model's state holds less than this, and a longer history would only slow it.
        history, line = [*history, *line, EOS][-2000:], []


@click.command()
@click.argument("checkpoint", metavar="DIR", type=_PATH)
@click.option("--text", multiple=True, required=True, type=_PATH, metavar="PATH…", help=_TEXT_HELP)
@click.argument("more", nargs=-1, type=_PATH, metavar="")
@encoding_option
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path))
@click.option("--layer", default="mix", show_default=True, help="A number from 0, mix, or all.")
@click.option("--mean", is_flag=True, help="One vector for each sentence, not each token.")
@device_option
def embed(
    checkpoint: Path,
    text: tuple[Path, ...],
    more: tuple[Path, ...],
    encoding: str,
    out: Path,
    layer: str,
    mean: bool,
    device: str | None,
) -> None:
    """Write each token's contextual vector, by the biLM that `lmkit train bilm` saved in DIR.

    The folder OUT gets vectors.npy, with a row for each token, and tokens.jsonl, with a line for
    each sentence.
    """
    _require_torch()
    from tqdm import tqdm

    from lmlib.neural.devices import choose_device
    from lmlib.neural.embedder import Embedder
    from lmlib.neural.embedding_files import TOKENS, VECTORS, write_vectors
    from lmlib.neural.user_text import read_lines, text_files

    files = text_files((*text, *more))
    embedder = Embedder(checkpoint).to(choose_device(device))
    lines = (
        line
        for path in files
        for line in read_lines(path, embedder.unit, encoding, may_be_empty=True)
    )
    with tqdm(lines, desc="Embedding", unit=" sentences", leave=False, disable=None) as shown:
        shape = write_vectors(embedder, shown, out, layer, mean)
    click.echo(
        f"Wrote {' × '.join(f'{size:,}' for size in shape)} numbers to {out / VECTORS}, a row for "
        f"each {'sentence' if mean else 'token'} of {out / TOKENS}."
    )


@click.command()
@click.argument("job", metavar="JOB.zip", type=click.Path(dir_okay=False, path_type=Path))
@text_options
@unit_options
def pack(job: Path, **options: Any) -> None:
    """Write one file that trains a large model on a GPU machine with only torch and NumPy."""
    _require_torch()
    from lmlib.neural import elsewhere

    if job.suffix != ".zip":
        raise UserError(f"{job} is the file to write. Give it a name that ends in .zip.")
    elsewhere.pack(_data(**options), job)
    kind = "charbilm" if options["corpus"] == "all" else "lstm"
    click.echo(f"Copy {job} to the GPU machine, and there run: python {job.name} {kind}")


def _require_torch() -> None:
    if not find_spec("torch"):
        raise UserError("This command needs torch. Install it with `pip install torch`.")


def _paths(corpus: str | None, paths: tuple[Path, ...]) -> tuple[Path, ...]:
    if bool(corpus) == bool(paths):
        raise UserError("Say which text to use: give --corpus NAME or --text PATH, and not both.")
    return paths


def _data(
    corpus: str | None,
    text: tuple[Path, ...],
    more: tuple[Path, ...],
    encoding: str,
    characters: bool,
    pretokenized: bool,
) -> "Data":
    from lmlib import neural

    paths = _paths(corpus, (*text, *more))
    if characters and (corpus or pretokenized):
        other = "--corpus" if corpus else "--pretokenized"
        raise UserError(
            f"{other} means words. Leave out --characters, or use it with --text alone."
        )
    unit: Unit = "characters" if characters else "pretokenized" if pretokenized else "words"
    return neural.data(corpus) if corpus else neural.read_data(paths, unit, encoding)
