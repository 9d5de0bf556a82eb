"""From the lists, sitemaps and typed URLs of a request to the URLs that can be tested."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import compress

from tester.engine.errors import Refusal
from tester.engine.phrases import quoted
from tester.engine.urls import BadUrl, Target, already_normal, normalise
from tester.jobs.context import Context
from tester.jobs.url_test.request import UrlTestRequest
from tester.lists.entries import MAX_CHARACTERS, MAX_LIST_BYTES, TooManyCharacters, UrlList
from tester.lists.logs.misplaced import refuse_log_lines

NEEDS_A_SITE = "A path alone names no site. Give the full URL, or the robots.txt file to test it against."


def gather_entries(request: UrlTestRequest, context: Context) -> UrlList:
    """The readers are imported here, since a typed URL needs none of them."""
    refuse_log_lines(request.urls)
    urls = UrlList.of(request.urls)
    urls.skipped += request.left_out
    urls.expectations += request.expectations
    urls.export = request.export
    counted = zip(urls.rows, urls.texts, request.clicks, strict=False)
    urls.clicks = {(row, text): clicks for row, text, clicks in counted if clicks is not None}
    if request.url_list is not None:
        from tester.lists.reading import read_list

        urls.extend(read_list(request.url_list, request.column, context.budget))
    if request.draft is None or request.site or request.sitemap:
        context.fetcher.note_given(urls.texts)
    if request.tests is not None:
        from tester.lists.reading import read_tests_file

        tests = read_tests_file(request.tests, request.column)
        if not tests.expectations:
            raise Refusal("There are no tests. Write one on each line, as in “blocked /cart/”.")
        # A test that cannot be read fails, which says all that there is to say about it.
        sound = [test for test in tests.expectations if not test.problem]
        tests.texts, tests.rows = [test.url for test in sound], [test.row for test in sound]
        tests.skipped = []
        urls.extend(tests)
    if request.sitemap:
        from tester.jobs.sitemaps import read_sitemap

        fetch = partial(context.fetcher.sitemap, again=request.again, most_bytes=MAX_LIST_BYTES)
        urls.extend(read_sitemap(request.sitemap, fetch, context.progress, context.budget))
    return urls


class Targets:
    """The entries of a list that are still to be tested. Those that drop out are noted in the list, with the reason."""

    def __init__(self, urls: UrlList) -> None:
        self._list = urls
        self.set_aside_clicks: list[int | None] = []
        self.set_aside: list[str] = []
        targets, unsure = already_normal(urls.texts)
        characters = sum(map(len, urls.texts))
        for at in unsure:
            text = urls.texts[at]
            try:
                target = targets[at] = normalise(text)
                characters += len(target.origin) + len(target.path)  # Percent-encoding can make a URL far longer.
            except BadUrl as error:
                urls.skip(urls.rows[at], text, str(error))
            characters -= len(text)
            if characters > MAX_CHARACTERS:
                break
        if characters > MAX_CHARACTERS:
            raise TooManyCharacters
        self.targets = list(filter(None, targets))
        self._places: Sequence[int] = range(len(targets))
        """Where each target is in the list."""
        if len(self.targets) < len(targets):
            self._places = list(compress(self._places, targets))

    @property
    def clicks(self) -> list[int | None]:
        return list(map(self._clicks_at, self._places)) if self._list.clicks else []

    def _clicks_at(self, place: int) -> int | None:
        return self._list.clicks.get((self._list.rows[place], self._list.texts[place]))

    def origins(self) -> list[str]:
        """Return them in the order of the list, with "" for bare paths."""
        return list({target.origin: None for target in self.targets})

    def put_paths_on(self, site: str) -> None:
        self.targets = [target if target.origin else Target(site, target.path) for target in self.targets]

    def skip_origins(self, reasons: Mapping[str, str]) -> None:
        if not reasons:
            return
        kept = [target.origin not in reasons for target in self.targets]
        for place, target in zip(self._places, self.targets, strict=True):
            if target.origin in reasons:
                self._list.skip(self._list.rows[place], target.url, reasons[target.origin])
                self.set_aside.append(target.url)
                if self._list.clicks:
                    self.set_aside_clicks.append(self._clicks_at(place))
        self._places, self.targets = list(compress(self._places, kept)), list(compress(self.targets, kept))

    def refuse_skipped(self, opening: str = "") -> None:
        if not self._list.skipped:
            return
        first = min(self._list.skipped, key=lambda entry: entry.row)
        if len(self._list.skipped) == 1 and not (self.targets or opening):
            raise Refusal(first.reason)
        raise Refusal(f"{opening}Entry {first.row:,}, {quoted(first.entry)}, cannot be tested. {first.reason}")
