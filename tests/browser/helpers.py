"""Working the pages in a browser."""

import re

import pytest
from playwright.sync_api import expect

FILE = "User-agent: *\nDisallow: /print\n"


def type_at_end(page, text):
    page.locator("#robots_txt").press("Control+End")
    page.keyboard.type(text)


def wait_for_round(page):
    expect(page.locator("#editor")).not_to_have_class(re.compile("stale|working"))


def block_ai_training(page):
    page.locator("[data-purpose=ai-training]").get_by_role("button").click()
    page.get_by_role("button", name="Make this edit").click()
    expect(page.locator("#taken")).to_be_visible()
    return page.locator("#robots_txt").input_value()


def new_tab(page, site):
    tab = page.context.new_page()
    tab.goto(site.url + "/editor/")
    return tab


with_and_without_scripts = pytest.mark.parametrize("scripts", [True, False], ids=["scripts", "no-scripts"])


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).first.click()


def heading(page):
    return expect(page.get_by_role("heading", level=1))
