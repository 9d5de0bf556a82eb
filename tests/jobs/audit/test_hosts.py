"""The variants of a site's address, and its other hosts."""

import pytest

from tester.jobs.audit.addresses import variants_of
from tester.jobs.audit.job import JOB
from tester.jobs.audit.request import AuditRequest
from tests.jobs.audit.helpers import HTTP, HTTP_WWW, SHUT, WWW, audit, blocking, problems
from tests.support.hosts import answer, redirect
from tests.support.jobs import report_of
from tests.support.shop import PATHS, RULES, SHOP, VARIANTS, open_shop, page, urlset


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_variant_left_shut_by_a_migration_comes_first(web, variant):
    open_shop(web, blocking("/es", "/theme/") + "Noindex: /a\n", hosts={variant: SHUT})
    report = audit()
    first = report.sites[0].problems[0]
    assert (first.code, first.severity, first.site, first.urls[0]) == ("hosts-differ", "error", variant, f"{variant}/")
    assert [line.text for line in report.sites[0].quoted_lines(first)] == ["Disallow: /"]
    assert report.headline.sentence.startswith(variant.removeprefix("https://"))
    assert [host.origin for host in report.sites[0].hosts if host.tone == "bad"] == [variant]


def test_the_shut_file_is_offered_for_fixing_even_on_the_main_host(web):
    open_shop(web, SHUT, hosts={HTTP: RULES})
    first = audit().sites[0].problems[0]
    assert (first.code, first.site) == ("hosts-differ", SHOP)
    assert first.tests.splitlines()[0] == "allowed  /  Googlebot, bingbot"


def test_a_wrong_certificate_at_the_address_given_does_not_hide_the_site(web):
    open_shop(web, blocking("/theme/"), hosts={WWW: None, HTTP_WWW: None})
    web.serve(WWW, RULES, certified_name="other.example")
    site = audit(WWW).sites[0]
    assert site.main == SHOP
    assert [(it.code, it.site) for it in site.problems] == [("file-unreachable", WWW), ("resource-blocked", SHOP)]


def test_a_variant_with_a_wrong_certificate_is_a_problem(web):
    open_shop(web, hosts={WWW: None})
    web.serve(WWW, RULES, certified_name="other.example")
    assert [(it.code, it.severity, it.site) for it in audit().sites[0].problems] == [
        ("file-unreachable", "warning", WWW)
    ]


def test_the_main_host_is_where_the_home_page_ends_up(web):
    routes = {"/": redirect(f"{WWW}/"), "/sitemap.xml": urlset(PATHS, WWW)}
    open_shop(web, routes=routes, hosts={WWW: {"/robots.txt": answer(RULES), "/": page()}})
    site = audit().sites[0]
    assert (site.site, site.main, site.problems) == (SHOP, WWW, [])


def test_other_hosts_are_compared_and_must_exist(web):
    open_shop(web, hosts={"https://old.example": SHUT})
    problems = audit(also=["old.example", "gone.example"]).sites[0].problems
    assert [(it.code, it.site) for it in problems] == [
        ("hosts-differ", "https://old.example"),
        ("file-unreachable", "https://gone.example"),
    ]


def test_an_address_with_a_port_has_no_variants(host):
    origin = host({"/robots.txt": answer(""), "/": page("<p>Hello")}).origin
    site = audit(origin).sites[0]
    assert ([host.origin for host in site.hosts], site.problems) == ([origin], [])


@pytest.mark.parametrize(("rule", "is_offered"), [("/products/", False), ("/old/", True)])
def test_another_host_is_not_asked_to_copy_a_fault(web, rule, is_offered):
    found = problems(web, rules=blocking(rule), hosts={HTTP: RULES})
    [differ] = [it for it in found if it.code == "hosts-differ"]
    assert (differ.is_editable, rule in differ.tests) == (is_offered, is_offered)


def test_an_http_site_with_a_port_and_no_scheme_gets_its_address(host):
    origin = host({"/robots.txt": answer("")}).origin
    [problem] = report_of(JOB, AuditRequest(sites=[origin.removeprefix("http://")])).sites[0].problems
    assert f"audit {origin} instead" in problem.fix


@pytest.mark.parametrize(
    ("origin", "variants"),
    [
        ("https://a.example", ["https://www.a.example", "http://a.example", "http://www.a.example"]),
        ("http://www.a.example", ["https://www.a.example", "https://a.example", "http://a.example"]),
        ("https://www.example", ["http://www.example"]),
        ("https://a.example:8443", []),
        ("http://192.0.2.1", []),
        ("http://[2001:db8::1]", []),
    ],
    ids=["bare", "www", "www is the domain", "port", "IPv4", "IPv6"],
)
def test_only_a_name_without_a_port_has_variants(origin, variants):
    assert variants_of(origin) == variants
