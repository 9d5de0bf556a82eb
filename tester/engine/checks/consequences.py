"""What the rules, read together, do to a site."""

import re
from collections.abc import Iterator
from posixpath import dirname

from tester.engine.checks.faults import LineFault, merge_faults
from tester.engine.checks.readers import OTHER_READERS
from tester.engine.checks.subject import Subject
from tester.engine.crawlers.crawler import ANY, ANY_OTHER
from tester.engine.crawlers.names import IMAGE_SEARCH, MAJOR_SEARCH
from tester.engine.findings import ERROR, NOTE, WARNING, Finding, make_finding
from tester.engine.matching.patterns import Rule, Verdict, locate
from tester.engine.matching.ruleset import RuleSet
from tester.engine.matching.witnesses import (
    ANYTHING,
    EVERY_PATH,
    general_form,
)
from tester.engine.phrases import listed, quoted

# Where common site builders keep styles and scripts, and the part that a rule must name to be about them.
_ASSETS = {
    "/styles/site.css": ".css",
    "/scripts/site.js": ".js",
    "/_next/static/chunks/main.js": "/_next",
    "/_nuxt/entry.js": "/_nuxt",
    "/static/site.css": "/static/",
    "/assets/site.css": "/assets",
    "/css/site.css": "/css",
    "/js/site.js": "/js",
    "/wp-content/themes/theme/style.css": "/wp-content",
    "/wp-content/plugins/plugin/script.js": "/wp-content",
    "/wp-includes/js/jquery/jquery.min.js": "/wp-includes",
}
_MEDIA = r"(?i)upload|im(?:a?ge?|g)s?\b|photo|media|pdf|doc|video|font|sitemap"
_IMAGE_TYPES = ("jpg", "jpeg", "png", "gif", "webp", "avif", "svg", "ico", "bmp", "tif", "tiff", "heic")
_FAVICONS = ("/favicon.ico", "/favicon.png", "/favicon.svg")


def blocks_whole_site(subject: Subject) -> Iterator[Finding]:
    blocked = {crawler: rule for crawler in (*MAJOR_SEARCH, ANY_OTHER) if (rule := subject.whole_site_block(crawler))}
    if not blocked:
        return
    lines = sorted({rule.line for rule in blocked.values()})
    engines = [crawler.token for crawler in blocked if crawler is not ANY_OTHER]
    if engines:
        others = ["every other crawler that follows *"] if ANY_OTHER in blocked else []
        doubts = (crawler.doubt_about(subject.robots.read_by(crawler).choose(crawler)[0]) for crawler in blocked)
        exceptions = _star_followers_let_in(subject) if others else ""
        message = " ".join(filter(None, [f"No page is open to {listed(engines + others)}.", *doubts, exceptions]))
        yield make_finding("blocks-whole-site", ERROR, lines, message, "/")
    else:
        message = "No page is open to crawlers that follow *. Googlebot and bingbot are let in by name."
        yield make_finding("blocks-whole-site", NOTE, lines, message, "/")


def _star_followers_let_in(subject: Subject) -> str:
    let_in = [
        crawler.token
        for crawler in OTHER_READERS
        if subject.robots.google.choose(crawler)[0] == ANY and not subject.whole_site_block(crawler)
    ]
    return f"The file is read in another way by {listed(let_in)}, which may still get in." if let_in else ""


def blocks_assets(subject: Subject) -> Iterator[Finding]:
    kept_out: dict[Rule, dict[str, list[str]]] = {}
    for crawler in MAJOR_SEARCH:
        for path, rule in blocked_assets(subject.robots.read_by(crawler).rules_for(crawler)):
            kept_out.setdefault(rule, {}).setdefault(path, []).append(crawler.token)
    faults: dict[int, LineFault] = {}
    for rule, by_path in kept_out.items():
        path, engines = max(by_path.items(), key=lambda item: len(item[1]))
        message = f"{quoted(rule.text)} keeps {listed(engines)} from files such as {quoted(path)}."
        faults.setdefault(rule.line, LineFault(rule.line, WARNING, message, (_ASSETS[path], *engines), path))
    return merge_faults("blocks-assets", faults.values())


def blocked_assets(rules: RuleSet) -> Iterator[tuple[str, Rule]]:
    """Yield each usual path of a style or script that is blocked by a rule about it, with that rule."""
    for path, marker in _ASSETS.items():
        if (rule := rules.decide(path)).verdict is Verdict.BLOCKED and marker in rule.pattern:
            # The name of the theme or plugin is made up, and the owner may have allowed the real one.
            if path.startswith("/wp-content") and allows_assets_within(dirname(dirname(path)) + "/", rules):
                continue
            yield path, rule


def allows_assets_within(folder: str, rules: RuleSet) -> bool:
    """Tell whether an Allow opens styles or scripts inside a folder, which shows that they were thought of."""
    for allow in rules.contenders:
        if allow.verdict is Verdict.ALLOWED and allow.pattern.startswith(folder.lstrip("*")):
            name = allow.pattern.rpartition("/")[2]
            is_for_code = re.search(r"\.(?:css|js)\b", name) if "." in name else not re.search(_MEDIA, allow.pattern)
            if is_for_code and rules.decide(general_form(allow)) is allow:
                return True
    return False


def blocks_images(subject: Subject) -> Iterator[Finding]:
    selection = subject.robots.google.select(IMAGE_SEARCH)
    rules = selection.rules
    if (catch_all := rules.decide(EVERY_PATH)).verdict is Verdict.BLOCKED:
        # Where pages are closed too, images are not the point. Closing this crawler by name is how one opts out.
        if selection.name != IMAGE_SEARCH.token or rules.decide(_FAVICONS[0]).verdict is not Verdict.BLOCKED:
            return iter(())
        message = f"{quoted(catch_all.text)} keeps your images out of Google, and your favicon off its search results."
        return merge_faults("blocks-images", [LineFault(catch_all.line, NOTE, message, example=_FAVICONS[0])])
    faults = {fault.line: fault for fault in (*_blocked_image_types(rules), *_blocked_favicons(rules))}
    return merge_faults("blocks-images", faults.values())


def _blocked_image_types(rules: RuleSet) -> Iterator[LineFault]:
    any_file = f"/{ANYTHING}/{ANYTHING}."
    for ending in (*map(str.upper, _IMAGE_TYPES), *_IMAGE_TYPES):
        rule = rules.decide(any_file + ending)
        if rule.verdict is Verdict.BLOCKED and not locate(rule.pieces, any_file + ANYTHING):
            path = f"/pictures/photo.{ending}"
            message = f"{quoted(rule.text)} keeps .{ending} images out of Google’s image search."
            yield LineFault(rule.line, NOTE, message, ending, path if rules.decide(path) is rule else None)


def _blocked_favicons(rules: RuleSet) -> Iterator[LineFault]:
    deciding = {path: rules.decide(path) for path in _FAVICONS}
    # An Allow for one of these shows which is the site's favicon, and that it was thought of.
    if any(rule.verdict is Verdict.ALLOWED and "favicon" in rule.pattern for rule in deciding.values()):
        return
    for path, rule in reversed(deciding.items()):
        if rule.verdict is Verdict.BLOCKED:
            scope = "" if "favicon" in rule.pattern else "every file like "
            message = (
                f"{quoted(rule.text)} keeps Googlebot-Image from {scope}{quoted(path)}. "
                "If that is your favicon, Google cannot show it beside your search results."
            )
            yield LineFault(rule.line, WARNING, message, path, path)
