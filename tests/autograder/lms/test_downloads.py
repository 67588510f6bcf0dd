"""The layouts that a class's work comes in."""

import json
import unicodedata

import pytest

NAME = "01_counting"
LAYOUTS = {
    "plain": ("ada/deep/a.ipynb", "李 (x)/b.ipynb", "ada", "李 (x)"),
    "canvas": (
        *("testada_11_900_hw_1_2.ipynb", "李四_LATE_12_901_hw-1.ipynb"),
        *("testada_11", "李四_12"),
    ),
    "anonymous": (
        *("anon_aB3xZ_900_a.ipynb", "LATE_anon_12345_901_a.ipynb"),
        *("anon_aB3xZ", "anon_12345"),
    ),
    "moodle": (
        *("Ada Test_7_assignsubmission_file_/a.ipynb", "李 四_8_assignsubmission_file/b.ipynb"),
        *("Ada Test_7", "李 四_8"),
    ),
    "moodle-flat": (
        *("Ada Test_7_assignsubmission_file_a_1_2_b.ipynb", "李 四_8_assignsubmission_file_b"),
        *("Ada Test_7", "李 四_8"),
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_zipped_or_wrapped_gives_the_same(desk, solved, zipped, layout):
    first, second, *keys = LAYOUTS[layout]
    files = {first: solved(1), second: solved(2), "__MACOSX/._a": b"x", ".DS_Store": b"x"}
    wrapped = {f"week 1/{name}": content for name, content in files.items()}
    assert "2 new or changed" in desk.collect(files)
    for download in (zipped(files), wrapped, zipped(wrapped)):
        assert "2 as before" in desk.collect(download)
    assert desk.taken() == dict(zip(keys, (solved(1), solved(2)), strict=True))
    assert [desk.receipt(key).late for key in keys] == [False, "LATE" in second]
    assert desk.receipt(keys[0]).original == f"week 1/{first}"
    assert desk.receipt(keys[0]).repairs == []


def test_one_students_folder_is_not_taken_for_a_wrapper(desk, solved):
    desk.collect({"ada/deep/a.ipynb": solved()})
    desk.collect({"bo/notebooks/a.ipynb": solved(), "bo/lmlib/x.py": b"", "bo/run": b""})
    desk.collect({"submissions/cy/a.ipynb": solved()})
    assert set(desk.taken()) == {"ada", "bo", "cy"}


def test_a_name_is_one_id_however_the_zip_encodes_it(desk, solved, zipped):
    decomposed = unicodedata.normalize("NFD", "Zoë").encode()
    unflagged = zipped({"XXXXX/a.ipynb": solved(1)}).replace(b"XXXXX", decomposed)
    desk.collect(unflagged)
    desk.collect(zipped({"zoë\\a.ipynb": solved(2)}))
    assert desk.taken() == {"Zoë": solved(2)}


def test_odd_names_stop_nobody(desk, solved, zipped):
    names = ["ada [late]", "ada *late*", "a\nb", "x" * 400, "=1+1", "CON", "Twin", "twin "]
    files = {f"{name}/a.ipynb": solved(index) for index, name in enumerate(names)}
    report = desk.collect(zipped(files | {"loose.ipynb": solved()}))
    assert sorted(desk.taken().values()) == sorted(map(solved, range(6)))
    assert not set("".join(desk.taken())) & set("*[\n")
    assert "'Twin', 'twin ' all read as 'Twin'" in desk.record("Twin").reason
    assert len(list(desk.course.root.glob("handed-in/Twin/**/*.ipynb"))) == 2
    assert "left out: loose.ipynb" in report
    assert "'=1+1" in desk.statuses()


def test_a_name_that_starts_with_a_dot_is_not_a_hidden_file(desk, solved):
    desk.collect({". Test_7_assignsubmission_file/a.ipynb": solved()})
    assert list(desk.taken().values()) == [solved()]


def test_a_tas_slips_get_one_line_each(desk, solved, zipped):
    others = {f"{name}/a.ipynb": solved(name="02_perplexity") for name in "abc"}
    (kept := desk.course.root / "handed-in").mkdir()
    for download, options, message in [
        ({"ada.ipynb": b""}, (), "ada.ipynb is in no student's subfolder"),
        (b"not a zip", (), "not a folder or a whole zip"),
        (zipped({"ada/a.ipynb": solved()})[:-30], (), "not a folder or a whole zip"),
        (zipped({"ada/../../a": b""}), (), "leaves its folder, ada/../../a"),
        (zipped({"XX/a": b""}).replace(b"XX", b"\x89a"), (), "names that are not UTF-8"),
        (desk.course.root.parent, (), "holds the course itself"),
        (kept, (), "Copy it out of the course"),
        (others, (), f"is of {NAME}"),
        ({"ada/": b""}, ("--at", "01/02/2026 10:00"), "is no date and time"),
        ({"ada/": b""}, ("--timezone", "Mars"), "unknown time zone 'Mars'"),
        ({"ada/": b""}, ("--timezone", "EST"), "unknown time zone 'EST'"),
    ]:
        (line,) = desk.collect(download, *options, exit_code=1).splitlines()
        assert message in line
    assert f"Choose from {NAME}" in desk.collect({"ada/": b""}, assignment="hw1", exit_code=1)
    assert desk.statuses() == {}


def test_a_receipt_without_the_newer_fields_is_read(desk, solved):
    desk.collect({"ada/a.ipynb": solved()})
    path = desk.course.root / f"status/{NAME}/receipts/ada.json"
    path.write_text(json.dumps({"original": "a.ipynb"}))
    assert "1 as before" in desk.collect({"ada/a.ipynb": solved()})
