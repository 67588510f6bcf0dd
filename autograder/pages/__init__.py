"""The pages that go back to people: feedback for each student, and a report on the class."""
