"""One key for each student, whichever of the roster and the work comes first."""

SECOND = "02_perplexity"
PLAIN = (
    "id,name,email\nada,Ada Test,a@example.org\n"
    "sam1,Sam Twin,s1@example.org\nsam2,Sam Twin,s2@example.org\n"
)
ADA, SAM1, SAM2 = (
    ("Ada Test", "a@example.org"),
    ("Sam Twin", "s1@example.org"),
    ("Sam Twin", "s2@example.org"),
)


def moodle(name):
    return f"{name}_assignsubmission_file/a.ipynb"


def test_canvas_ids_tell_namesakes_apart_and_the_absent_are_missing(desk, solved, gradebook_csv):
    files = {"twinsam_13_5_a": solved(1), "testada_77_6_a": solved(2)}
    report = desk.collect(files, "--roster", desk.write(gradebook_csv))
    assert desk.taken() == {"sam2": solved(1), "testada_77": solved(2)}
    assert "ids of their own: testada_77" in report
    assert "Missing: ada, sam1." in report
    assert [key for key, status in desk.statuses().items() if status == "missing"] == [
        "ada",
        "sam1",
    ]


def test_moodles_changing_ids_lead_to_one_key(desk, solved, worksheet):
    desk.roster(PLAIN)
    first, second = worksheet((1, *SAM1), (2, *SAM2)), worksheet((8, *SAM2), (9, *SAM1))
    desk.collect({moodle("Sam Twin_2"): solved()}, "--roster", desk.write(first))
    files = {moodle("Sam Twin_9"): solved(name=SECOND)}
    desk.collect(files, "--roster", desk.write(second), assignment="02")
    assert (list(desk.taken()), list(desk.taken(SECOND))) == (["sam2"], ["sam1"])
    assert set(desk.students()) == {"ada", "sam1", "sam2"}


def test_a_shared_name_is_never_guessed_at(desk, solved, worksheet):
    desk.roster(PLAIN)
    files = {moodle("Ada Test_1"): solved(1), moodle("Sam Twin_2"): solved(2)}
    assert "by name alone: ada" in desk.collect(files)
    assert desk.taken() == {"ada": solved(1)}
    assert "any of sam1, sam2" in desk.record("Sam Twin_2").reason
    desk.collect(files, "--roster", desk.write(worksheet((1, *ADA), (2, *SAM2), (3, *SAM1))))
    assert desk.taken() == {"ada": solved(1), "sam2": solved(2)}
    assert set(desk.statuses()) == {"ada", "sam1", "sam2"}


def test_a_match_by_name_is_undone_when_a_namesake_turns_up(desk, solved):
    desk.roster(PLAIN)
    desk.collect({moodle("Ada Test_1"): solved(1)})
    desk.mark("ada", 2)
    desk.collect({moodle("Ada Test_5"): solved(2)})
    assert desk.taken() == {}
    assert desk.marks() == {"Ada Test_1": 2}
    assert desk.statuses()["Ada Test_1"] == desk.statuses()["Ada Test_5"] == "review"


def test_a_late_roster_takes_work_and_marks_with_it(desk, solved, gradebook_csv):
    desk.collect({"testada_LATE_11_5_a": solved()})
    desk.mark("testada_11", 2.5)
    record = desk.record("testada_11")
    assert "testada_11 to ada" in desk.roster(gradebook_csv)
    assert (desk.marks(), desk.record("ada"), desk.receipt("ada").late) == (
        {"ada": 2.5},
        record,
        True,
    )
    assert set(desk.statuses()) == {"ada", "sam1", "sam2"}
    assert not list(desk.course.root.rglob("testada*"))


def test_a_plain_rosters_id_replaces_one_taken_from_the_lms(desk, solved, worksheet):
    sheet = desk.write(worksheet((1, *ADA), (2, *SAM1)))
    desk.collect({moodle("Ada Test_1"): solved()}, "--roster", sheet)
    desk.mark("a@example.org", 1)
    desk.roster(PLAIN)
    assert desk.marks() == {"ada": 1}
    assert desk.statuses() == {"ada": "review", "sam1": "missing", "sam2": "missing"}


def test_a_late_roster_that_cannot_match_says_so(desk, solved):
    desk.collect({"testada_11_5_a": solved(), "twinsam_12_6_a": solved()})
    report = desk.roster("id,name\nx1,Other Name\nx2,Sam Twin\nx3,Sam Twin\n")
    assert "ids of their own: testada_11, twinsam_12" in report
    assert list(desk.taken()) == ["testada_11"]


def test_work_under_two_ids_loses_neither(desk, solved, gradebook_csv):
    desk.collect({"testada_11_5_a": solved(1), "ada/a": solved(2)})
    desk.mark("testada_11", 1)
    desk.mark("ada", 2)
    assert "This is ada, who has other work" in desk.roster(gradebook_csv)
    assert desk.marks() == {"testada_11": 1, "ada": 2}
    assert desk.taken() == {"ada": solved(2)}


def test_marks_given_anonymously_follow_the_student(desk, solved, gradebook_csv):
    desk.collect({"anon_aB3xZ_5_a": solved()}, "--roster", desk.write(gradebook_csv))
    desk.mark("anon_aB3xZ", 3)
    assert "1 as before" in desk.collect({"testada_11_5_a": solved()})
    assert desk.marks() == {"ada": 3}


def test_namesakes_on_two_rosters_stay_apart(desk, worksheet):
    desk.roster("id,name\nada,Ada Test\n")
    assert "same name as ada" in desk.roster("id,name\nada2,Ada Test\n")
    assert "same name as ada, ada2" in desk.roster(worksheet((1, *ADA)))
    desk.roster("id,email\nada2,a@example.org\n")
    assert set(desk.students()) == {"ada", "ada2"}


def test_a_canvas_student_who_is_renamed_keeps_their_id(desk, solved):
    desk.collect({"testada_11_5_a": solved()})
    desk.collect({"marriedada_11_6_a": solved(name=SECOND)}, assignment="02")
    assert list(desk.taken(SECOND)) == ["testada_11"]
