"""The Jinja2 environment, and what templates may call."""

from collections.abc import MutableMapping
from functools import cache, lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import jinja2
from django.conf import settings
from django.contrib.staticfiles import finders
from markupsafe import Markup, escape

from tester import config
from tester.engine import phrases
from tester.engine.crawlers.crawler import Purpose
from tester.engine.crawlers.names import KNOWN, crawlers_for, name_crawlers
from tester.engine.findings.file import CODES, KINDS
from tester.engine.syntax.parser import as_text
from tester.web.crawler_choices import crawler_choices
from tester.web.examples import EXAMPLES
from tester.web.links import editor_url, url
from tester.web.listing import line_html
from tester.web.navigation import NAV_LINKS, tabs_at
from tester.web.notices import guide_for


@cache
def asset(name: str) -> str:
    version = sha256(Path(str(finders.find(name))).read_bytes()).hexdigest()[:10]
    return f"{settings.STATIC_URL}{name}?v={version}"


class _Environment(jinja2.Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Jinja2 would wrap them in a ChainMap, which every render copies name by name."""
        return {**self.globals, **d} if d else self.globals


def environment(**options: Any) -> jinja2.Environment:
    options |= {"undefined": jinja2.StrictUndefined, "lstrip_blocks": True}
    env = _Environment(**options)

    @lru_cache(maxsize=256)
    def static_part(template: str, **context: object) -> Markup:
        """Render once a part that is the same on many pages."""
        return Markup(env.get_template(template).render(context))

    env.globals.update(
        static_part=static_part,
        asset=asset,
        url=url,
        editor_url=editor_url,
        guide_for=guide_for,
        nav_links=NAV_LINKS,
        tabs_at=tabs_at,
        site_name=config.site_name(),
        own_token=config.own_token(),
        user_agent=config.user_agent(),
        crawler_choices=crawler_choices,
        crawlers_by_purpose={purpose: crawlers_for(purpose) for purpose in Purpose},
        known_crawlers=KNOWN,
        name_crawlers=name_crawlers,
        finding_kinds=KINDS,
        file_finding_codes=CODES,
        examples=EXAMPLES,
        counted=phrases.counted,
        listed=phrases.listed,
    )
    env.filters.update(
        moment=phrases.moment,
        text=as_text,
        line_html=line_html,
        shortened=phrases.shortened,
        visible=phrases.visible,
        readable_url=lambda address, most=200: phrases.visible(phrases.shortened(phrases.readable(address), most)),
        number="{:,}".format,
        one_line=lambda html: Markup(" ".join(escape(html).split())),
        without_scheme=lambda address: address.split("://", 1)[-1],
    )
    # These are globals, since importing them in each template costs more than a tenth of a result page.
    env.globals["ui"] = env.get_template("parts/ui.html").module
    env.globals["parts"] = env.get_template("parts/report.html").module
    return env
