"""The guides, the reference pages, and the site's own robots.txt and sitemap."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.text import slugify
from django.views.decorators.http import require_safe

from tester.engine.crawlers.crawler import Purpose
from tester.engine.crawlers.table import LAST_REVIEWED
from tester.engine.findings.file import TOPICS
from tester.engine.platforms.table import CLOUDFLARE, PLATFORMS
from tester.engine.readings import READINGS
from tester.visitors import site_address
from tester.web.guides import GUIDES, UNCONFIRMED_TRAINING, USER_FETCHERS_BY_CLAIM

FORM_PATHS = ("/", "/audit/", "/editor/", "/compare/", "/bulk/", "/indexability/", "/traffic/")
PUBLIC_PATHS = (*FORM_PATHS, "/guides/", "/crawlers/", "/faq/", *(f"/guides/{slug}/" for slug in GUIDES))

_PLATFORMS = (*PLATFORMS.values(), CLOUDFLARE)
_TOPIC_ANCHORS = {slugify(topic): topic for topic in TOPICS}


@require_safe
def plain_page(request: HttpRequest, template: str) -> HttpResponse:
    return render(request, template, {"guides": GUIDES})


@require_safe
def crawlers(request: HttpRequest) -> HttpResponse:
    sections = [*((purpose.name.lower(), purpose.label) for purpose in Purpose), ("columns", "What the columns mean")]
    context = {"sections": sections, "readings": READINGS.values(), "last_reviewed": LAST_REVIEWED}
    return render(request, "crawlers.html", context)


@require_safe
def guide(request: HttpRequest, slug: str) -> HttpResponse:
    if slug not in GUIDES:
        raise Http404
    context = {
        "guide": GUIDES[slug],
        "guides": GUIDES,
        "topic_anchors": _TOPIC_ANCHORS,
        "site": site_address(request),
        "platforms": _PLATFORMS,
        "platform_names": {platform.key: platform.name for platform in _PLATFORMS},
        "unconfirmed_training": UNCONFIRMED_TRAINING,
        "user_fetchers_by_claim": USER_FETCHERS_BY_CLAIM,
    }
    return render(request, f"guides/{slug}.html", context)


@require_safe
def robots_txt(request: HttpRequest) -> HttpResponse:
    return render(request, "robots.txt", {"site": site_address(request)}, content_type="text/plain; charset=utf-8")


@require_safe
def sitemap(request: HttpRequest) -> HttpResponse:
    context = {"site": site_address(request), "paths": PUBLIC_PATHS}
    return render(request, "sitemap.xml", context, content_type="application/xml")
