from tester.engine.budget import Budget
from tester.engine.compare.changes import find_changes
from tester.engine.compare.preview import build_preview
from tester.engine.crawlers.names import find_crawler
from tester.engine.matching.robots import RobotsFile
from tester.engine.matching.verdict import Judge
from tester.engine.urls import normalise

STAR = "User-agent: * | "


def robots(source):
    """From bytes, a list of lines, or text in which ` | ` ends a line."""
    if isinstance(source, list):
        source = "\n".join(source) + "\n"
    return RobotsFile(source if isinstance(source, bytes) else source.replace(" | ", "\n").encode())


def decide(source, url, crawler="Googlebot"):
    judge, path = Judge(robots(source), find_crawler(crawler)), normalise(url).path
    assert judge.decide_all([path], Budget(60)) == [judge.decide(path)]
    return judge.decide(path)


def preview(old, new, own_paths=()):
    before, after, budget = robots(old), robots(new), Budget(60)
    return build_preview(before, after, find_changes(before, after, budget=budget), own_paths, budget)
