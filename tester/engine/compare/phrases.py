"""Lists of crawlers and of URLs, in a site owner's words."""

from collections.abc import Collection, Sequence

from tester.engine.compare.changes import Change
from tester.engine.compare.real_examples import is_made_up
from tester.engine.crawlers.crawler import ANY, Purpose
from tester.engine.crawlers.names import IMAGE_SEARCH, KNOWN, MAJOR_SEARCH, crawler_named
from tester.engine.phrases import listed, shortened

MOST_NAMED = 3
STRICTER = "robots.txt more strictly than Google"
"""How a literal reader of RFC 9309 reads, in an owner's words."""

_KINDS = {
    Purpose.SEARCH: "search crawlers",
    Purpose.AI_TRAINING: "AI training crawlers",
    Purpose.AI_SEARCH: "AI search crawlers",
    Purpose.ADS: "ad crawlers",
    Purpose.SEO: "SEO crawlers",
    Purpose.PREVIEWS: "link preview crawlers",
}


def crawlers_phrase(names: Sequence[str]) -> str:
    """Name a few crawlers, search engines first. It claims nothing of a crawler that is not among them."""
    if len(names) > MOST_NAMED:
        # A token that only states a preference is no crawler, so it is not counted.
        names = [name for name in names if not crawler_named(name).states_preference] or names
    crawlers = {name: crawler_named(name) for name in names if name != ANY}
    majors = [name for engine in MAJOR_SEARCH for name, crawler in crawlers.items() if crawler is engine]
    engines = [name for name, crawler in crawlers.items() if crawler.purpose is Purpose.SEARCH]
    engines.sort(key=lambda name: crawlers[name] is not IMAGE_SEARCH)
    ordered = list(dict.fromkeys([*majors, *engines, *crawlers]))
    if len(names) <= MOST_NAMED:
        return listed([*ordered, "crawlers that the file does not name"] if ANY in names else ordered)
    if ANY in names and majors and 2 * len(names) > len(KNOWN):
        return listed([*majors, "most other crawlers"])
    first = majors or ordered[:1]
    purpose, *other_purposes = {crawler.purpose for crawler in crawlers.values()}
    kind = "crawlers" if other_purposes or ANY in names else _KINDS.get(purpose, "crawlers")
    count = len(ordered) - len(first)
    return listed([*first, f"{'more than ' if ANY in names else ''}{count:,} other {kind}"])


def paths_phrase(paths: Sequence[str]) -> str:
    return listed(["the home page" if path == "/" else path for path in paths], len(paths))


def examples_phrase(paths: Sequence[str], made_up: Collection[str]) -> str:
    """Name the real examples first, and say which are made up."""
    real = [path for path in dict.fromkeys(paths) if path not in made_up]
    others = [path for path in dict.fromkeys(paths) if path in made_up]
    if not others:
        return paths_phrase(real)
    if real:
        return paths_phrase([*real, f"{others[0]} (a made-up example)"])
    return f"{paths_phrase(others)} ({'made-up examples' if others[1:] else 'a made-up example'})"


def example_phrase(change: Change) -> str:
    return examples_phrase([shortened(change.path)], [shortened(change.path)] if is_made_up(change) else ())


def urls_phrase(changes: Sequence[Change], made_up: Collection[str], most: int = 1) -> str:
    """Say where one line's changes lie, by example. A pattern is put into words only where it is simple."""
    paths = list(dict.fromkeys(change.path for change in changes))
    if all(change.pattern == change.path + "$" for change in changes) and len(paths) <= most:
        return paths_phrase(paths)
    if any(it.pattern == it.path == "/" and set(it.crawlers).issuperset(changes[0].crawlers) for it in changes):
        return "URLs all over the site"
    if len(paths) == 1 and changes[0].pattern == paths[0]:
        return f"URLs that start with {shortened(paths[0])}"
    return f"URLs such as {examples_phrase(paths[:most], made_up)}"
