"""The headline of a URL test, what it means, and what to do next."""

from collections.abc import Iterator

from tester.engine.crawlers.crawler import ANY_OTHER, Claim, Crawler, Purpose
from tester.engine.findings import Finding
from tester.engine.matching.patterns import Verdict
from tester.engine.matching.verdict import Decision
from tester.engine.notices import Notice, has_doubt
from tester.engine.phrases import counted, on_lines
from tester.engine.tone import Tone, tone_of
from tester.engine.urls import ROBOTS_PATH, Target
from tester.jobs.report import Headline, Step
from tester.jobs.url_test.evidence import UrlTest
from tester.jobs.url_test.tallies import blocked_clicks, urls_with

_TONES = {
    Verdict.ALLOWED: Tone.GOOD,
    Verdict.BLOCKED: Tone.BAD,
    Verdict.NO_PREFERENCE: Tone.NEUTRAL,
    Verdict.UNREACHABLE: Tone.UNSURE,
    Verdict.CHALLENGED: Tone.UNKNOWN,
}
_AI_PURPOSES = (Purpose.AI_TRAINING, Purpose.AI_SEARCH, Purpose.USER_TRIGGERED)


def verdict_headline(
    crawler: Crawler, decision: Decision, disputed_lines: list[int], notices: list[Notice]
) -> Headline:
    name = "crawlers that the file does not name" if crawler is ANY_OTHER else crawler.token
    subject, verdict = name.capitalize() if crawler is ANY_OTHER else name, decision.verdict
    if decision.is_disputed_for(crawler):
        lines = on_lines(disputed_lines) if disputed_lines else "this file"
        how = "they read" if crawler is ANY_OTHER else "it reads"
        return Headline(
            tone_of((), notices, Tone.UNSURE), "It depends", f"The answer for {name} depends on how {how} {lines}."
        )
    sentences = {
        Verdict.ALLOWED: f"{subject} may fetch this URL.",
        Verdict.BLOCKED: f"{subject} may not fetch this URL.",
        Verdict.NO_PREFERENCE: "The site says neither yes nor no under this shared name for AI training.",
        Verdict.UNREACHABLE: "robots.txt could not be read, so crawlers must treat this URL as blocked for now.",
        Verdict.CHALLENGED: f"A bot check hid robots.txt, so we cannot tell whether {name} may fetch this URL.",
    }
    if crawler.when_unreachable:
        sentences[Verdict.UNREACHABLE] = f"robots.txt could not be read. Most crawlers then stay away. {name} may not."
    if crawler.obeys is Claim.NO:
        sentences[Verdict.BLOCKED] = f"robots.txt blocks this URL for {name}, which does not obey it."
    if crawler.control_only:
        sentences |= {
            Verdict.ALLOWED: f"This URL is open to {name}.",
            Verdict.BLOCKED: f"This URL is closed to {name}.",
        }
    word, answer = verdict.replace("-", " ").capitalize(), _TONES[verdict]
    # With one URL, any doubt is about this very verdict, so even a block is no firm answer.
    if has_doubt(notices) and verdict in (Verdict.ALLOWED, Verdict.BLOCKED):
        word, answer = f"{word}, but uncertain", Tone.UNSURE
    return Headline(tone_of((), notices, answer), word, sentences[verdict])


def file_only_headline(crawler: Crawler) -> Headline:
    """Whoever enters the address of robots.txt is asking about the site, so a closed site must not be green."""
    sentence = f"This is the address of your rules, and they block the home page for {crawler.label}."
    return Headline(Tone.UNSURE, "Only the file was tested", sentence)


def list_headline(test: UrlTest, changes: dict[Verdict, int], notices: list[Notice]) -> Headline:
    """What a draft changes comes first. A URL that it opens may have been blocked on purpose, so that is not green."""
    state = _state_of_list(test, notices)
    closed, opened = changes.get(Verdict.BLOCKED), changes.get(Verdict.ALLOWED)
    effects = [f"closes {counted(closed, 'URL')} that the live file allows"] if closed else []
    effects += [f"opens {counted(opened, 'URL')} that the live file blocks"] if opened else []
    if not effects:
        return state
    word = f"Newly {'blocked and allowed' if closed and opened else 'blocked' if closed else 'allowed'} URLs"
    sentence = f"The draft {', and '.join(effects)}. Check that this is meant. {state.sentence}"
    return Headline(Tone.UNSURE if state.tone is Tone.GOOD else state.tone, word, sentence)


def _state_of_list(test: UrlTest, notices: list[Notice]) -> Headline:
    total = counted(len(test.targets), "URL")
    whom = test.crawlers[0] if len(test.crawlers) == 1 else f"at least one of {len(test.crawlers)} crawlers"
    if blocked := urls_with(test.grid, Verdict.BLOCKED):
        answer, word = Tone.BAD, "Blocked URLs"
        sentence = f"{blocked:,} of {total} {'is' if blocked == 1 else 'are'} blocked for {whom}."
        if test.clicks:
            had = f"{blocked_clicks(test):,} of the list’s {counted(sum(filter(None, test.clicks)), test.click_noun)}"
            sentence += f" {'It' if blocked == 1 else 'They'} had {had}."
    elif unknown := urls_with(test.grid, Verdict.UNREACHABLE, Verdict.CHALLENGED):
        answer, word, sentence = Tone.UNSURE, "Not known", f"For {unknown:,} of {total}, robots.txt could not be read."
    elif has_doubt(notices):
        answer, word, sentence = (
            Tone.GOOD,
            "Not certain",
            f"We found no block on the {total} tested, but doubts remain.",
        )
    else:
        answer, word, sentence = Tone.GOOD, "Nothing blocked", f"Of {total} tested, none is blocked."
    return Headline(tone_of((), notices, answer), word, sentence)


def draft_effect(changes: dict[Verdict, int]) -> str:
    if not changes:
        return "For the URLs that were compared with the live file, the draft changes nothing."
    parts = (f"{counted(urls, 'URL')} newly {verdict.replace('-', ' ')}" for verdict, urls in changes.items())
    return f"With the draft: {', '.join(parts)}."


def file_headline(findings: list[Finding], notices: list[Notice]) -> Headline:
    problems = sum(finding.is_problem for finding in findings)
    sentence = f"The file has {counted(problems, 'problem') if problems else 'no errors or warnings'}."
    return Headline(tone_of(findings, notices), "File check", sentence)


def meaning(crawler: Crawler, decision: Decision) -> str:
    """Say what the verdict does and does not promise, for a file that was read."""
    is_search = crawler.purpose is Purpose.SEARCH
    if decision.verdict is Verdict.NO_PREFERENCE:
        text = "This is neither a yes nor a no. Each AI crawler still follows its own rules, or your general ones."
    elif crawler.control_only:
        text = f"{crawler.token} does not crawl. It only controls how pages are used."
    elif decision.is_disputed_for(crawler):
        text = "Crawlers may differ on this URL, so do not rely on either answer."
    elif decision.verdict is Verdict.BLOCKED and is_search:
        text = (
            "The page will not be read. Its address can still show in search if others link to it, "
            "even if the page asks not to be listed (noindex)."
        )
    elif decision.verdict is Verdict.BLOCKED:
        text = "A crawler that obeys will not request the page. That does not undo earlier visits, or make it private."
    else:
        more = "that it will be crawled or indexed" if is_search else "that it will be fetched"
        text = f"robots.txt does not stand in the way. That does not mean that the page exists, or {more}."
    return f"{text} {crawler.note}".strip()


def verdict_steps(crawler: Crawler, target: Target, decision: Decision) -> Iterator[Step]:
    if decision.is_disputed_for(crawler):
        yield Step("repair-lines", "Rewrite those lines so that every crawler reads them alike, then test again.")
    if target.path == ROBOTS_PATH:
        yield Step("test-home-page", "To see what the rules do, test a page and not robots.txt itself.")
        return
    if target.origin and target.path == "/":
        yield Step("audit-site", "This answer is only about the home page. An audit checks the whole site.")
    if crawler.purpose is Purpose.SEARCH and target.origin:
        if decision.verdict is Verdict.BLOCKED:
            yield Step(
                "find-hidden-noindex",
                "Whether you want it in search or out of it, the page’s own noindex and canonical count too.",
            )
        else:
            yield Step(
                "check-page", "Is it missing from search? The page may ask not to be listed, or point to another."
            )
    elif crawler.purpose in _AI_PURPOSES:
        yield Step(
            "control-ai",
            "AI training, AI search and assistants that fetch a page for a person each have crawlers of their own.",
        )
