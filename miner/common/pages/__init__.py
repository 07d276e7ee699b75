"""What every page shares: one template base, one style sheet and one content policy.

A page is one file that loads nothing. Users' text is escaped wherever a template prints it, and
the browser runs no script but the page's own, which the policy names by its hash.
"""

import hashlib
import math
from base64 import b64encode
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

_POLICY = (
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{}'; "
    "base-uri 'none'; form-action 'none'"
)


def render_page(package: str, name: str, /, **values: Any) -> str:
    """Fill NAME.html of the package's `templates` folder, which extends `base.html`.

    NAME.js, if there is one, runs after `base.js`. It finds the value `data` under that name.
    """
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader(__name__, ".")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"percent": _percent, "thousands": "{:,}".format}
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    parts = [part for part in ("base.js", f"{name}.js") if part in environment.list_templates()]
    script = "\n".join(environment.get_template(part).render() for part in parts)
    policy = _POLICY.format(b64encode(hashlib.sha256(script.encode()).digest()).decode())
    template = environment.get_template(f"{name}.html")
    return template.render(values, page=f"{name}-page", script=script, policy=policy)


def _percent(share: float, decimals: int = 0) -> str:
    return "–" if math.isnan(share) else f"{share:.{decimals}%}"
