import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lmlib.errors import UserError
from lmlib.text import read_sentences, tokenize


@pytest.fixture
def read(tmp_path):
    def read_bytes(content, pretokenized=True, **options):
        path = tmp_path / "mine.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_sentences(path, pretokenized=pretokenized, **options))

    return read_bytes


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Well, THAT went (badly)!", "well , that went ( badly ) !"),
        ("Dr. Oak isn't in the U.S. now.", "dr. oak isn't in the u.s. now ."),
        ("It cost 1,005.93 at 9:30.", "it cost 1,005.93 at 9:30 ."),
        ("A well-fed cat -- no...", "a well-fed cat - - no ..."),
        ("Кошка спит.", "кошка спит ."),
        ("बिल्ली सोती है।", "बिल्ली सोती है ।"),
        ("قِطَّة، نعم", "قِطَّة ، نعم"),
        ("می\u200cروم", "می\u200cروم"),
        ("<s> </s>", "< s > < / s >"),
    ],
)
def test_tokenize(text, words):
    assert tokenize(text) == unicodedata.normalize("NFC", words).split()


def test_both_spellings_of_an_accent_give_one_word():
    assert tokenize("Cafe\u0301!") == tokenize("Caf\u00e9!") == ["caf\u00e9", "!"]


@given(st.text())
def test_tokenize_loses_only_white_space(text):
    expected = "".join(unicodedata.normalize("NFC", text.lower()).split())
    assert "".join(tokenize(text)) == expected


def test_plain_text_is_split_at_final_punctuation_and_line_ends(read):
    text = 'Mr. Oak said "Go." "Why?!" We left (fast.) No stop\nnext line'
    assert [" ".join(sentence) for sentence in read(text, pretokenized=False)] == [
        'mr. oak said " go . "',
        '" why ? ! "',
        "we left ( fast . )",
        "no stop",
        "next line",
    ]


def test_pretokenized_text_is_unchanged(read):
    assert read("The <unk> sat.\tSo  a<s>\n") == [["The", "<unk>", "sat.", "So", "a<s>"]]


@pytest.mark.parametrize("pretokenized", [True, False])
@pytest.mark.parametrize(
    "text", ["\ufeffa b\nc", "a b\r\nc\r\n", "a b\rc\r", "\na b\n \t\n\nc\n", "\ufeffa b\n\ufeffc"]
)
def test_marks_line_ends_and_blank_lines_change_nothing(read, text, pretokenized):
    assert read(text, pretokenized) == [["a", "b"], ["c"]]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_a_named_encoding_is_used(read, encoding):
    assert read("café noir".encode(encoding), encoding=encoding) == [["café", "noir"]]


@pytest.mark.parametrize(
    ("content", "encoding", "message"),
    [
        (b"", "utf-8", "is empty"),
        ("\ufeff \r\n\n".encode(), "utf-8", "is empty"),
        (b"PK\x03\x04\x00\x00", "utf-8", "binary.*--encoding"),
        ("a b".encode("utf-16"), "utf-8", "--encoding.*utf-16"),
        ("a b".encode("utf-16-le"), "utf-8", "--encoding utf-16"),
        (b"a b\n" * 50_000 + b"caf\xe9\n", "utf-8", "not utf-8.*--encoding"),
        (b"a b", "utf-99", "'utf-99' is not a text encoding.*--encoding"),
        (b"a b", "base64", "not a text encoding"),
        (b"a b\n\n<s> c\n", "utf-8", "line 3: <s>"),
        (b"a b\n" * 50_000 + b"c </s>\n", "utf-8", "line 50001: </s>"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_a_bad_file_gets_one_line_that_names_it(read, content, encoding, message):
    with pytest.raises(UserError, match=rf"mine\.txt.*{message}") as caught:
        read(content, encoding=encoding)
    assert "\n" not in str(caught.value)


def test_a_missing_file_is_a_user_error(tmp_path):
    with pytest.raises(UserError, match=r"absent\.txt"):
        list(read_sentences(tmp_path / "absent.txt", pretokenized=True))


def test_sentences_come_before_the_file_has_been_read_to_its_end(tmp_path):
    path = tmp_path / "long.txt"
    path.write_bytes(b"a b\n" * 100_000 + b"\xff")
    assert next(read_sentences(path, pretokenized=True)) == ["a", "b"]
