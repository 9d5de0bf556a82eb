from ipaddress import ip_address

import pytest

from tester.limits.rates import LimitedPolicy, OverLimit
from tests.support.editor import fields_of, start


def test_an_office_that_types_in_the_editor_has_an_allowance_of_its_own(client, limits_on):
    limits_on.ROBOTS_RATE_LIMIT = 4
    fields = fields_of(start(client))
    updates = [client.post("/editor/", fields, headers={"HX-Request": "true"}).status_code for _ in range(21)]
    assert updates == [200] * 20 + [429]
    assert [client.get("/").status_code for _ in range(4)] == [200, 200, 200, 429]


def test_many_names_for_one_server_share_a_wider_limit(client, limits_on):
    limits_on.ROBOTS_HOST_LIMIT = 3
    for number in range(4 * 3):
        LimitedPolicy(client=f"client {number}").before_dial(ip_address(f"2001:db8::{number}"))
    with pytest.raises(OverLimit, match="that server"):
        LimitedPolicy(client="the last").before_dial(ip_address("2001:db8::ffff"))
