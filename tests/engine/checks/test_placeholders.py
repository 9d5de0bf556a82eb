import pytest

from tests.engine.checks.helpers import codes_of, lines_with
from tests.engine.helpers import STAR


@pytest.mark.parametrize(
    "line",
    [
        "{% if production %}",
        "{%- endfor -%}",
        "{# a note #}",
        "{{#each hidden}}",
        "{{ range .Pages }}",
        "Disallow: {{ path }}",
        "Disallow: /{{locale}}/cart",
        "Disallow: /*.{{ ending }}$",
        "Disallow: <%= path %>",
        "<% if Rails.env.production? %>",
        "<?php if ($live): ?>",
        "Sitemap: <?= $base ?>/s.xml",
        "Sitemap: ${SITE_URL}/s.xml",
        "Sitemap: https://${host}/s.xml",
        "Sitemap: https://$HOST/s.xml",
        "Sitemap: $baseUrl/s.xml",
        "Sitemap: #{root_url}s.xml",
        "Sitemap: %PUBLIC_URL%/s.xml",
        "Sitemap: https://%DOMAIN%/s.xml",
        "Sitemap: __SITE_URL__/s.xml",
        "Sitemap: @@base@@/s.xml",
        "Sitemap: {site_url}/s.xml",
        "Sitemap: [[++site_url]]s.xml",
        "Sitemap: {$base}/s.xml",
        "Sitemap: @Model.Base/s.xml",
        "Sitemap: %(base)s/s.xml",
        "Sitemap: {!! url('s.xml') !!}",
        "User-agent: {{ bot }}",
        "@if (app()->isLocal())",
        "[% END %]",
        "Sitemap: %%URL%%/s.xml",
        "Disallow: /*/{{lang}}/cart",
        "<#if staging>",
    ],
)
def test_template_code_is_named_as_the_one_cause(line):
    assert codes_of(STAR + "Disallow: /a | " + line) == ["template-left-in"]


def test_a_block_of_code_is_one_finding():
    source = "<?php | header('Content-Type: text/plain'); | $a = 1; | ?> | " + STAR + "Disallow: /a"
    assert codes_of(source) == ["template-left-in"]
    assert lines_with("template-left-in", source) == [1, 2, 3, 4]


@pytest.mark.parametrize("fence", ["---", "+++"])
def test_front_matter_is_a_template_left_in(fence):
    assert lines_with("template-left-in", f"{fence} | layout: none | {fence} | {STAR}Disallow: /a") == [1, 2, 3]


def test_dashes_around_a_group_are_not_front_matter():
    assert lines_with("template-left-in", f"--- | {STAR}Disallow: /a | ---") == []


@pytest.mark.parametrize(
    "path",
    [
        *("/orders/:id", "/:lang/cart", "/a/:id?", "/a/:rest*", "/a/:id(\\d+)", "/a/:id.json", "/@:user", "/a/:id$"),
        *("/a/{id}", "/a/{id?}", "/a/{id:int}/b", "/a/{*rest}", "/a/{id:[0-9]+}", "/item-{id}", "/*/{id}"),
        *("/a/[slug]", "/a/[...slug]", "/a/[[...slug]]", "/[[lang]]/a", "/a/[post-id]/*"),
        *("/a/[id]-[slug]", "/a/(:any)", "/a/[id:int]"),
        *("/a/<id>", "/a/<int:pk>/", "/a/(?P<pk>\\d+)/", "/a/$orderId", "/%postname%/"),
    ],
)
def test_a_route_parameter_is_named_as_the_one_cause(path):
    assert codes_of(f"{STAR}Disallow: {path}") == ["route-placeholder"]


@pytest.mark.parametrize(
    "path",
    [
        *("/wiki/Special:Search", "/:f:/r/", "/*?filter[size]=", "/a?id=:id", "/?s={search_term_string}", "/a[1]/"),
        *("/odata/$metadata", "/db.nsf/$file/", "/cgi-bin/$STATE", "/%5Bslug%5D", "/caf%C3%A9%20noir/", "/[a-z]/"),
        *("/*/{{url}}", "/*${link}", "/*@@URL@@", "/__tests__/", "/@team/", "/a # {{ note }}", "/%D0%B0_%D0%B1"),
    ],
)
def test_real_paths_are_not_taken_for_placeholders(path):
    assert not {"route-placeholder", "template-left-in"} & set(codes_of(f"{STAR}Disallow: {path}"))
