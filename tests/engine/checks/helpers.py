from tester.engine.budget import Budget
from tester.engine.checks import check_file
from tests.engine.helpers import robots


def findings_of(source, origin="https://a.test"):
    return check_file(robots(source), origin, Budget(60))


def lines_with(code, source, origin="https://a.test"):
    return sorted(line for finding in findings_of(source, origin) if finding.code == code for line in finding.lines)


def codes_of(source):
    return [finding.code for finding in findings_of(source)]
