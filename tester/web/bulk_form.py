"""The form of /bulk/."""

import re
from collections import defaultdict
from typing import Self

from django import forms
from msgspec.structs import replace

from tester.engine.crawlers.crawler import ANY
from tester.engine.crawlers.names import GOOGLEBOT, find_crawlers
from tester.engine.errors import Refusal
from tester.engine.matching.patterns import Verdict
from tester.jobs.compare.evidence import Comparison
from tester.jobs.compare.job import JOB as COMPARISON
from tester.jobs.expectations import DEFAULT_CRAWLERS
from tester.jobs.fix.evidence import Fix
from tester.jobs.job import MAIN_FILE, Saved
from tester.jobs.sources import optional_origin, why_not_editable
from tester.jobs.url_test.job import JOB
from tester.jobs.url_test.request import DraftUse, UrlTestRequest
from tester.lists.logs.misplaced import refuse_log
from tester.web.forms import JobForm, Names, Text
from tester.web.references import main_file, request_to_repeat
from tester.web.uploads import Upload

USUAL_CRAWLERS = ("Googlebot", "bingbot", "GPTBot", "OAI-SearchBot", "ClaudeBot", "PerplexityBot")

# The longest list can be tested for this many.
_MOST_CRAWLERS_CARRIED = 20
_SITEMAP_ADDRESS = re.compile(r"\S{1,500}\.xml(?:\.gz)?(?:\?\S{0,500})?|\S{1,500}/sitemap(?:\.txt|/)?", re.IGNORECASE)


class BulkForm(JobForm):
    page_template = "forms/bulk.html"

    urls = Text()
    sitemap = Text()
    list_of = Text()
    """A result whose URLs are to be tested again."""
    column = Text()
    site = Text()
    crawlers = Names(required=False)
    other_crawler = Text()
    robots_txt = Text()
    draft_of = Text()
    """A result whose file is the draft."""
    draft_only = forms.BooleanField(required=False)

    @classmethod
    def from_request(cls, request: UrlTestRequest) -> Self:
        values = {
            "crawlers": request.crawlers,
            "site": request.site,
            "column": request.column,
            "draft_only": request.draft_use is DraftUse.ALONE,
        }
        urls = {"list_of": request.list_of, "urls": "\n".join(request.urls), "sitemap": request.sitemap}
        refilled = cls(values | urls)
        if request.url_list is not None:
            refilled.uploads["urls_file"] = Upload("the list that you gave", request.url_list)
        if request.draft is not None:
            refilled.keep_file("robots_txt", "robots_file", request.draft)
        return refilled

    @property
    def chosen_crawlers(self) -> list[str]:
        return list(self.typed("crawlers") or ([] if self.typed("other_crawler") else [GOOGLEBOT.token]))

    @property
    def first_crawlers(self) -> list[str]:
        """The boxes that are always in view: the usual crawlers, and any other that is ticked."""
        return list(dict.fromkeys([*USUAL_CRAWLERS, *self.chosen_crawlers]))

    def clean(self) -> None:
        values = self.cleaned_data
        self.clean_robots_file("robots_txt", "robots_file")
        with self.errors_at("urls"):
            upload, pasted = self.uploaded("urls_file"), values["urls"].strip()
            refuse_log(pasted.encode())
            given = sum(map(bool, [upload is not None, pasted, values["sitemap"].strip(), values["list_of"]]))
            if given != 1:
                how = "in only one way" if given else "first"
                raise Refusal(f"Give the URLs {how}: paste them, upload a file, or enter a sitemap’s address.")
            if _SITEMAP_ADDRESS.fullmatch(pasted):
                raise Refusal(
                    "This looks like a sitemap’s address. To test the URLs in it, move it to the sitemap field below. "
                    "To test the address itself, choose “One URL”."
                )
            values["urls"] = values["urls"].encode() if pasted else upload
        with self.errors_at("site"):
            values["site"] = optional_origin(values["site"])
        with self.errors_at("other_crawler"):
            typed = filter(None, map(str.strip, values["other_crawler"].split(",")))
            names = [crawler.token for crawler in find_crawlers([*(values["crawlers"] or []), *typed])]
            values["crawlers"] = list(dict.fromkeys(names)) or [GOOGLEBOT.token]

    def to_request(self) -> UrlTestRequest:
        values = self.cleaned_data
        draft = values["robots_txt"]
        site = values["site"]
        if draft is None and values["draft_of"]:
            source, its_site = main_file(values["draft_of"], self.visitor)
            draft, site = source.data, site or its_site
        return replace(
            self._list(),
            crawlers=values["crawlers"],
            site=site,
            draft=draft,
            draft_use=DraftUse.ALONE if values["draft_only"] else DraftUse.COMPARED,
        )

    def _list(self) -> UrlTestRequest:
        values = self.cleaned_data
        if not values["list_of"]:
            sitemap = values["sitemap"].strip()
            return UrlTestRequest(crawlers=[], url_list=values["urls"], column=values["column"], sitemap=sitemap)
        job, earlier = request_to_repeat(values["list_of"], self.visitor)
        if job is not JOB:
            raise Refusal("The result that you came from holds no list of URLs.")
        listed: UrlTestRequest = replace(earlier, again=False)
        return listed


def starting_request(saved: Saved, site: str) -> UrlTestRequest:
    """Start from a result's URLs, with its file as the draft. Of several files, take that of `site`, or the first."""
    request = UrlTestRequest(crawlers=list(DEFAULT_CRAWLERS))
    files = {saved.job.site(saved.evidence): saved.job.files(saved.evidence).get(MAIN_FILE)}
    if saved.job is JOB:
        request = replace(JOB.again(saved), urls=[], sitemap="", list_of=saved.id)
        if not saved.evidence.draft:
            files = {file.origin: file.source for file in saved.evidence.files if site in ("", file.origin)}
    elif saved.job is COMPARISON:
        request = UrlTestRequest(crawlers=_crawlers_of(saved.evidence), urls=COMPARISON.again(saved).urls)
    elif isinstance(saved.evidence, Fix):
        request = UrlTestRequest(crawlers=_crawlers_of(saved.evidence.comparison))
    for origin, source in files.items():
        if source and not why_not_editable(source):
            return replace(request, draft=source.data, site=origin)
    return request


def _crawlers_of(comparison: Comparison) -> list[str]:
    """Return Googlebot, bingbot and enough others for a list to show each change, unless only some were compared."""
    if comparison.crawlers:
        return comparison.crawlers
    affected: dict[tuple[str, Verdict], list[str]] = defaultdict(list)
    for change in (*comparison.changes.changes, *comparison.changes.possible_changes):
        affected[change.path, change.after] += change.crawlers
    chosen = list(DEFAULT_CRAWLERS)
    for names in affected.values():
        if set(chosen).isdisjoint(names):
            chosen.append(next((name for name in (*USUAL_CRAWLERS, ANY) if name in names), names[0]))
    return chosen[:_MOST_CRAWLERS_CARRIED]
