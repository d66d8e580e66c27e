"""Fill in the templates of the pages. Whatever they are given stays text."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from skewlab.data.words import percent, plain_number


def render(template: str, **values: Any) -> str:
    """A page from a file of `templates/`."""
    templates = Environment(
        loader=PackageLoader("skewlab.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"percent": percent, "number": plain_number}
    return templates.get_template(template).render(**values)
