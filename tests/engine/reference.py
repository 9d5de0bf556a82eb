"""A slow, obvious matcher and generators of small files, for the property tests to hold the engine to."""

import re
from functools import cache
from itertools import product
from string import printable
from urllib.parse import quote

from hypothesis import strategies as st


@cache
def _regex(pattern):
    body, end = (pattern[:-1], r"\Z") if pattern.endswith("$") else (pattern, "")
    return re.compile(".*".join(map(re.escape, body.split("*"))) + end)


def _naive_patterns(field, pattern, reading):
    """Return each (pattern, length, allows) that a line stands for. No line holds a needless escape."""
    allows, written = field == "Allow", pattern
    pattern = re.sub("%[0-9a-fA-F]{2}", lambda escape: escape[0].upper(), quote(pattern, safe=printable))
    patterns = [pattern]
    if reading == "yandex":
        if not pattern and not allows:
            return [("/", 1, True)]
        return (
            [(pattern, len(pattern.removesuffix("$").replace("*", "")), allows)]
            if pattern.startswith(("/", "*")) and pattern == written
            else []
        )
    if (
        reading in ("google", "bing")
        and allows
        and "/" in pattern
        and pattern.rsplit("/", 1)[1].startswith("index.htm")
    ):
        patterns.append(pattern.rsplit("/", 1)[0] + "/$")
    if reading == "common-crawl" and pattern.endswith("index.htm"):
        patterns.append(pattern[: pattern.index("index.htm")] + "$")
    return [(each, len(each), allows) for each in patterns if each]


def naive_matches(rules, path, reading="google"):
    """`rules` holds (line, field, pattern). Gives (length, allows, -line) for each match, best first."""
    if reading == "common-crawl":
        path = path.replace("*", "%2A").replace("$", "%24")
    found = []
    for line, field, pattern in rules:
        matches = [
            (length, allows, -line)
            for each, length, allows in _naive_patterns(field, pattern, reading)
            if _regex(each).match(path)
        ]
        found += sorted(matches)[-1:]
    return sorted(found, reverse=True)


def naive_decision(rules, path, reading="google"):
    for _, allows, negated_line in naive_matches(rules, path, reading):
        return "allowed" if allows else "blocked", -negated_line
    return "allowed", None


def naive_grouping(fields, chain, reading):
    """Return the rules that a crawler with this chain of names follows.

    `fields` holds (line, field, value) for each line that has a field. The value of a User-agent is a set of names.
    """
    rules, names, is_listing, last_name_line = {}, set(), False, 0
    for line, field, value in fields:
        if field == "User-agent":
            is_joined = is_listing and (reading != "yandex" or line == last_name_line + 1)
            names, is_listing, last_name_line = (names if is_joined else set()) | value, True, line
            for name in names:
                rules.setdefault(name, [])
        elif field in ("Allow", "Disallow"):
            is_listing = False
            for name in names:
                rules[name].append((line, field, value))
        elif reading == "bing":
            is_listing = False
    return next((rules[name.lower()] for name in chain if name.lower() in rules), [])


def naive_rules(lines, chain, reading):
    """The same for the lines of a file without misspellings."""
    fields = []
    for number, line in enumerate(lines, 1):
        field, colon, value = (part.strip() for part in line.partition("#")[0].partition(":"))
        if colon:
            fields.append((number, field, {value.lower()} if field == "User-agent" else value))
    return naive_grouping(fields, chain, reading)


def paths_over(alphabet, longest):
    return ["/" + "".join(rest) for size in range(longest + 1) for rest in product(alphabet, repeat=size)]


patterns = st.builds(
    lambda start, middle, end: start + "".join(middle) + end,
    st.sampled_from(["/", "/", "/", "/", "*", ""]),
    st.lists(st.sampled_from("aab/**"), max_size=3),
    st.sampled_from(["", "", "", "", "$", "$", "/index.htm"]),
)
rule_lines = st.builds("{}: {}".format, st.sampled_from(["Allow", "Disallow", "Disallow"]), patterns)
agent_lines = st.sampled_from(
    ["*", "*", "Googlebot", "Googlebot-Image", "other", "__usage_ai-training", "Yandex", "CCBot", "bingbot"]
).map("User-agent: {}".format)
odd_lines = st.sampled_from(
    ["Disalow: /a", "Allow /ab", "useragent: Googlebot", "Disllow: /b", "Crawl-delay: 1", "", "# note"]
)
gap_lines = st.sampled_from(["Crawl-delay: 1", "Sitemap: /s.xml", "Host: a", "", "# note"])
any_lines = st.one_of(rule_lines, rule_lines, rule_lines, agent_lines, odd_lines)
files = st.builds(lambda first, rest: [first, *rest], agent_lines, st.lists(any_lines, min_size=1, max_size=8))
ESCAPE_PIECES = ["%", "%61", "%36", "a", "1", "%2F", "?"]
escaped_rule_lines = st.builds(
    lambda field, middle, end: f"{field}: /{''.join(middle)}{end}",
    st.sampled_from(["Allow", "Disallow"]),
    st.lists(st.sampled_from([*ESCAPE_PIECES, "%", "*"]), max_size=3),
    st.sampled_from(["", "$"]),
)
escaped_files = st.lists(escaped_rule_lines, max_size=4)


@st.composite
def edits(draw, files=files, lines=any_lines):
    old = draw(files)
    new = list(old)
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(new)))
        new[at : at + draw(st.integers(0, 1))] = draw(st.lists(lines, max_size=2))
    return old, new
