"""Reading what Django's test client gets back."""

import json

from selectolax.lexbor import LexborHTMLParser


def dom(response):
    return LexborHTMLParser(response.content)


def text(response, selector="main"):
    return " ".join(" ".join(node.text() for node in dom(response).css(selector)).split())


def as_json(response):
    return json.loads(response.getvalue())


def api(client, endpoint, **body):
    return client.post(f"/api/v1/{endpoint}", body, content_type="application/json")


def values(response, attribute, within=""):
    return [node.attributes[attribute] for node in dom(response).css(f"{within} [{attribute}]")]


def notices(response, within="main"):
    return values(response, "data-notice", within)


def press(client, response, label, **typed):
    """Send the form of the button with this label as a browser would, and follow it to its page."""
    page = dom(response)
    button = next(node for node in page.css("button:not([aria-hidden])") if node.text(strip=True) == label)
    form = page.css_first(f"#{button.attributes['form']}") if "form" in button.attributes else button
    while form.tag != "form":
        form = form.parent
    fields = {}
    for node in (*form.css("input[name], textarea"), button):
        if node.attributes.get("type") not in ("checkbox", "radio", "file") or "checked" in node.attributes:
            value = node.text() if node.tag == "textarea" else node.attributes.get("value")
            fields.setdefault(node.attributes.get("name", ""), []).append(value or "")
    for node in form.css("select option[selected]"):
        select = node.parent if node.parent.tag == "select" else node.parent.parent
        fields[select.attributes["name"]] = node.attributes["value"]
    send = client.post if form.attributes["method"] == "post" else client.get
    return send(form.attributes["action"].partition("#")[0], fields | typed, follow=True)
