import pytest
from click.testing import CliRunner

from lmlib.cli import lmkit
from lmlib.corpora import corpus, store
from lmlib.corpora.catalogue import catalogue
from lmlib.corpora.readers import folder_of
from lmlib.text import read_sentences


def run(*arguments):
    return CliRunner().invoke(lmkit, ["data", *map(str, arguments)])


def test_list_shows_terms_and_what_is_fetched(nltk_server):
    assert run("fetch", "brown").exit_code == 0
    listing = run("list", "--checksums").stdout
    assert "brown (fetched, 80 words; differs from the book's)" in listing
    assert "reuters (not fetched)" in listing
    assert store.load("brown").checksum in listing
    assert all(entry.terms in listing for entry in catalogue().values())


def test_fetch_with_no_names_fetches_all_and_only_once(nltk_server):
    assert [run("fetch").exit_code for _ in range(2)] == [0, 0]
    assert all(map(store.load, catalogue()))
    assert len(nltk_server.downloads) == len(set(map(folder_of, catalogue())))


def test_export_reads_back_as_the_corpus(tmp_path):
    result = run("export", "brown", tmp_path / "new")
    assert "generated text" in result.stdout
    for part in ("train", "valid", "test"):
        sentences = read_sentences(tmp_path / "new" / f"{part}.txt", pretokenized=True)
        assert list(sentences) == getattr(corpus("brown"), part).sentences


@pytest.mark.parametrize("arguments", [["fetch", "browne"], ["export", "browne", "out"]])
def test_an_unknown_name_gets_one_line(arguments):
    result = run(*arguments)
    assert result.exit_code == 1
    assert result.output.count("\n") == 1
    assert "Choose from brown" in result.output
