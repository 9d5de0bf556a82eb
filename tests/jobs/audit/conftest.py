import pytest
from msgspec.structs import replace

from tester.engine.budget import Budget
from tester.jobs.audit.job import JOB
from tester.jobs.audit.json_output import read_baseline
from tester.jobs.audit.request import AuditRequest
from tester.jobs.report import Link
from tests.support.jobs import evidence_of, request_to_repeat
from tests.support.shop import SHOP, open_shop


@pytest.fixture(params=["stored evidence", "JSON"])
def run_again(request, web):
    """Each call audits the sites, and compares them with the call before."""
    runs = []

    def run(*sites):
        asked = AuditRequest(sites=list(sites or [SHOP]))
        if runs and request.param == "JSON":
            asked = replace(asked, baseline=read_baseline(b"".join(JOB.as_json(runs[-1][1], Link()))))
        elif runs:
            asked = request_to_repeat(JOB, runs[-1][0])
        evidence = evidence_of(JOB, asked)
        runs.append((evidence, JOB.report(evidence, Budget(60))))
        return runs[-1][1]

    return run


@pytest.fixture
def run_twice(web, run_again):
    """Audits the shop, changes some of its routes, and returns how the second run differs."""

    def run(rules, changed_routes, sites=("shop.example",)):
        shop = open_shop(web, rules)
        run_again(*sites)
        shop.routes.update(changed_routes)
        return run_again(*sites).sites[0].since

    return run
