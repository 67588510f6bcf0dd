"""Copy each student's notebook from a download into the course. The originals are only read."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, tzinfo
from pathlib import Path

from tqdm import tqdm

from autograder.course.folder import Course
from autograder.lms.directory import Directory
from autograder.lms.download import Download, HandIn, opened
from autograder.lms.enrolling import enrol, unlisted_note
from autograder.lms.grouping import by_student, unmask
from autograder.lms.moving import settle
from autograder.lms.names import fold, listing, printable
from autograder.lms.placing import Place, collected
from autograder.lms.roster import Roster
from autograder.lms.taking import Outcome, Taker
from autograder.lms.times import TIMESTAMP_FILE, read_time
from autograder.lms.unpacking import UNREADABLE
from lmlib.errors import UserError


@dataclass
class Report:
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def collect(
    course: Course,
    assignment: str,
    path: Path,
    *,
    roster: Roster | None = None,
    at: str = "",
    zone: tzinfo | None = None,
    overrule: bool = False,
) -> Report:
    taker, report = Taker(course, assignment, at, overrule), Report()
    with course.locked():
        directory = Directory.load(course)
        ids = {fold(each.key) for each in roster.people.values()} if roster else set()
        ids |= {fold(key) for key in (*directory.people, *collected(course, assignment))}
        with opened(path, lambda name: fold(name) in ids) as download:
            if not overrule and taker.is_other_assignment(download.hand_ins):
                raise UserError(
                    f"No notebook in {path} is of {assignment}. Check which assignment it is for."
                )
            if roster:
                report.notes += enrol(course, roster)
                directory = Directory.load(course)
            arriving = [each.sender for each in download.hand_ins]
            unmask(course, assignment, download.hand_ins)
            report.notes += settle(course, directory, assignment, arriving)
            placed = by_student(course, directory, assignment, download.hand_ins)
            unread = []
            for student in tqdm(placed, "Collecting", unit="student", leave=False, disable=None):
                hand_in, found = placed[student]
                stated = _stated_time(hand_in, roster)
                time = read_time(stated, UTC if hand_in.timestamp else zone)
                if stated not in ("", "-") and not time:
                    unread.append(f"{student} ('{printable(stated)}')")
                report.outcomes[student] = taker.take(student, hand_in, found, time)
        if unread:
            report.notes.append(
                f"These times cannot be read, so lateness is not known: {listing(unread)}. Write "
                f"each as 2026-03-01 23:59 in its {TIMESTAMP_FILE} or worksheet, or download the "
                "worksheet with Moodle set to English."
            )
        report.notes += _remarks(download, placed, roster, has_roster=bool(directory.people))
        if all(each.kind != "anonymous" for each in arriving):
            report.notes += unlisted_note(course, [assignment])
    return report


def _remarks(
    download: Download,
    placed: dict[str, tuple[HandIn, Place]],
    roster: Roster | None,
    *,
    has_roster: bool,
) -> Iterator[str]:
    senders = {student: hand_in.sender for student, (hand_in, _) in placed.items()}
    from_moodle = {student: each.id for student, each in senders.items() if each.kind == "moodle"}
    if download.strays:
        yield f"In no student's folder, so left out: {listing(download.strays)}."
    if by_name := [student for student, (_, found) in placed.items() if found.by_name]:
        yield f"Matched to the roster by name alone: {listing(by_name)}."
    dates = roster.dates if roster else {}
    if dates and (absent := [each for each in from_moodle if from_moodle[each] not in dates]):
        yield f"Not in the worksheet, which may be another assignment's: {listing(absent)}."
    if from_moodle and not has_roster:
        yield (
            "Moodle numbers students anew for each assignment, so each has a new id here. "
            "To keep one id, give --roster and the grading worksheet."
        )
    if any(each.kind == "anonymous" for each in senders.values()):
        yield (
            "Canvas hides who these are. Once it shows the names, collect a new download: "
            "the marks will follow."
        )


def _stated_time(hand_in: HandIn, roster: Roster | None) -> str:
    if hand_in.timestamp and hand_in.timestamp.open:
        with suppress(*UNREADABLE), hand_in.timestamp.open() as file:
            return file.read(200).decode("utf-8-sig").strip()
        return "not UTF-8 text"
    dates = roster.dates if roster and hand_in.sender.kind == "moodle" else {}
    return dates.get(hand_in.sender.id, "")
