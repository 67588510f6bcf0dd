"""Take one student's hand-in, or say why a person must look at it."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from autograder.course.folder import Course
from autograder.grading import receipts, statuses
from autograder.grading.receipts import Receipt
from autograder.grading.statuses import Record
from autograder.lms.choosing import Chooser, OtherNotebook, Version
from autograder.lms.download import HandIn
from autograder.lms.helpers import helpers_beside
from autograder.lms.placing import Place
from autograder.lms.storing import keep, store
from autograder.lms.unpacking import File, Unpacker
from lmlib.errors import UserError


@dataclass(frozen=True)
class Outcome:
    kind: Literal["new", "unchanged", "older", "review", "missing"]
    note: str = ""


class Taker:
    def __init__(self, course: Course, assignment: str, batch_time: str, overrule: bool) -> None:
        self._course, self._assignment = course, assignment
        self._batch_time, self._overrule = batch_time, overrule
        self._chooser = Chooser(course.released_notebook(assignment))

    def is_other_assignment(self, hand_ins: list[HandIn]) -> bool:
        """Whether several students gave sound notebooks, and nobody this assignment's."""
        others = 0
        for hand_in in hand_ins:
            try:
                with self._chosen(hand_in):
                    return False
            except UserError as error:
                others += isinstance(error, OtherNotebook)
        return others >= 3

    def take(self, student: str, hand_in: HandIn, place: Place, time: str) -> Outcome:
        where = (self._course, self._assignment, student)
        receipt = Receipt(
            late=any(each.late for each in hand_in.uploads),
            sender=list(astuple(hand_in.sender)),
            by_name=place.by_name,
            attachment=max((each.attachment for each in hand_in.uploads), default=0),
            handed_in=time or (self._batch_time if self._overrule else ""),
        )
        if not hand_in.uploads:
            return self._take_nothing(student, receipt)
        if not self._overrule and self._is_older(receipt, receipts.load(*where)):
            return Outcome("older")
        try:
            if place.doubt:
                raise UserError(place.doubt)
            with self._chosen(hand_in) as (version, files):
                content = version.path.read_bytes()
                helpers = helpers_beside(version.file, files, hand_in.uploads)
        except UserError as error:
            return self._review(student, hand_in, receipt, str(error))
        upload, repairs = hand_in.uploads[version.file.upload], version.repairs
        if content.startswith(codecs.BOM_UTF8):
            # nbgrader cannot read past it.
            content = content.removeprefix(codecs.BOM_UTF8)
            repairs.append("Removed a byte-order mark from the start of the file.")
        original = upload.original + version.file.label.removeprefix(upload.entry.label)
        receipt = replace(receipt, original=original, late=upload.late, repairs=repairs)
        if store(*where, content, helpers, receipt, self._batch_time):
            return Outcome("new", " ".join(repairs))
        return Outcome("unchanged")

    @contextmanager
    def _chosen(self, hand_in: HandIn) -> Iterator[tuple[Version, list[File]]]:
        with TemporaryDirectory(prefix="lmgrade-") as scratch:
            unpacker = Unpacker(Path(scratch))
            unpacker.unpack(each.entry for each in hand_in.uploads)
            yield self._chooser.choose(unpacker.files, hand_in.uploads), unpacker.files

    def _is_older(self, new: Receipt, held: Receipt) -> bool:
        if new.attachment and held.attachment:
            return new.attachment < held.attachment
        time = new.handed_in or self._batch_time
        return bool(time) and time < held.handed_in

    def _take_nothing(self, student: str, receipt: Receipt) -> Outcome:
        """An empty folder in a later download withdraws nothing."""
        where = (self._course, self._assignment, student)
        earlier = statuses.load(*where)
        if self._course.submitted(self._assignment, student).exists():
            return Outcome("unchanged")
        if earlier and earlier.status != "missing":
            return Outcome("review", earlier.reason)
        receipts.save(*where, replace(receipt, handed_in=""))
        statuses.save(*where, record := Record("missing", "The folder is empty."))
        return Outcome("missing", record.reason)

    def _review(self, student: str, hand_in: HandIn, receipt: Receipt, reason: str) -> Outcome:
        where = (self._course, self._assignment, student)
        statuses.save(*where, Record("review", reason))
        receipts.save(*where, replace(receipt, handed_in=receipt.handed_in or self._batch_time))
        if kept := keep(*where, hand_in.uploads):
            reason += f" A copy is in {kept.relative_to(self._course.root).as_posix()}."
        return Outcome("review", reason)
