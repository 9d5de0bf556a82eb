"""The report's tables as rows of text, for Markdown and the terminal. The first row of each is its header."""

from collections.abc import Callable

from tester.engine.phrases import data_size, listed, readable
from tester.jobs.traffic.evidence import BlockedPages, RuleTraffic
from tester.jobs.traffic.report import CrawlerTraffic, TrafficReport

Table = list[list[str]]


def crawler_table(report: TrafficReport) -> Table:
    disallowed = "The current file would block" if report.draft else "This file would block"
    columns: dict[str, Callable[[CrawlerTraffic], str]] = {
        "Crawler": lambda it: it.name,
        "Purpose": purpose_of,
        "Requests": lambda it: f"{it.requests:,}",
        "Data": lambda it: data_size(it.bytes),
        disallowed: lambda it: f"{it.disallowed:,}",
        "Addresses": confirmation_of,
    }
    if report.bytes is None:
        del columns["Data"]
    if not report.has_file:
        del columns[disallowed]
    if all(crawler.confirmed is None for crawler in report.crawlers):
        del columns["Addresses"]
    return [list(columns), *([cell(crawler) for cell in columns.values()] for crawler in report.crawlers)]


def purpose_of(crawler: CrawlerTraffic) -> str:
    return crawler.purpose.label if crawler.is_listed else "Not known"


def confirmation_of(crawler: CrawlerTraffic) -> str:
    if crawler.confirmed is None:
        return "not checked"
    return f"{crawler.confirmed:,} confirmed, {crawler.not_confirmed:,} not confirmed"


def rule_table(rules: list[RuleTraffic]) -> Table:
    rows = ([str(it.line), it.rule, listed(it.agents), f"{it.requests:,}", f"{it.visits:,}"] for it in rules)
    return [["Line", "Rule", "For", "Requests", "Search visits"], *rows]


def page_table(pages: BlockedPages) -> Table:
    return [["Page", "Search visits"], *([readable(page.path), f"{page.visits:,}"] for page in pages.pages)]
