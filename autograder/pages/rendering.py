"""Fill in a template. No value is ever marked as safe, so whatever a person wrote stays text."""

import hashlib
from base64 import b64encode
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from autograder.pages.highlighting import highlighted
from autograder.wording import counted, number


def render(template: str, **values: object) -> str:
    page = _environment().get_template(template).render(values)
    # A notebook's JSON can hold half of a surrogate pair, which no file can.
    return page.encode(errors="replace").decode()


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(number=number, counted=counted, highlighted=highlighted)
    # The page's policy allows this one style sheet, and nothing else at all.
    style = environment.get_template("style.css").render()
    environment.globals["style_hash"] = b64encode(hashlib.sha256(style.encode()).digest()).decode()
    return environment
