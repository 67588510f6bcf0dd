"""Hidden checks, as `<subject>/<id>.py`. They run in the student's kernel and hold no answer."""

from lmlib.checks.calls import CHECKING_CODE

CHECKING_CODE.append(__name__)
