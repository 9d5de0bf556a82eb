"""Working the editor without scripts: each round sends the form as a browser would."""

from django.core.files.uploadedfile import SimpleUploadedFile

from tester.cache import shared_state
from tests.support.hosts import answer
from tests.support.pages import dom

RULES = "User-agent: *\nDisallow: /print\nDisallow: /admin/\n"


def fields_of(page):
    fields = {}
    for node in dom(page).css("#editor input, #editor textarea"):
        kind = node.attributes.get("type")
        if kind is None:
            fields[node.attributes["name"]] = node.text().replace("\n", "\r\n")
        elif kind in ("text", "hidden") or "checked" in node.attributes:
            fields[node.attributes["name"]] = node.attributes["value"] or ""
    return fields


def actions(page):
    return [node.attributes["value"] for node in dom(page).css("#editor button[name=action]")]


def press(client, page, action, **typed):
    """Press the first button whose action starts so."""
    value = next(value for value in actions(page) if value.startswith(action))
    return client.post("/editor/", fields_of(page) | typed | {"action": value}, follow=True)


def start(client, data=RULES, **fields):
    file = SimpleUploadedFile("robots.txt", data.encode() if isinstance(data, str) else data)
    return client.post("/editor/", {"robots_file": file, **fields})


def draft_of(client, page, **typed):
    return client.post("/editor/", fields_of(page) | typed | {"action": "download-plain", "shown_key": ""}).content


def tone(page):
    return dom(page).css_first(".score, .verdict").attributes["class"].split()[1]


def id_of(saved):
    return saved.redirect_chain[-1][0].split("/")[2]


def half_a_minute_passes():
    """Let the site be read again. Its cached copy stays."""
    for tier in shared_state.tiers():
        tier.values.clear()


def check_live(client, saved, **fields):
    return client.post("/editor/", {"from": id_of(saved), "action": "check-live", **fields}, follow=True)


def publish(live, rules, **options):
    live.routes["/robots.txt"] = answer(rules, **options)
    half_a_minute_passes()
