"""Auditing the shop, and the faults that are planted in it."""

from tester.jobs.audit.job import JOB
from tester.jobs.audit.request import AuditRequest
from tests.support.jobs import report_of
from tests.support.shop import HOME, RULES, VARIANTS, open_shop, page

SHUT = "User-agent: *\nDisallow: /\n"
FAULTY = RULES + "Disallow: /theme/\nDisallow: /about\n"
WWW, HTTP, HTTP_WWW = VARIANTS


def audit(address="shop.example", **fields):
    return report_of(JOB, AuditRequest(sites=[address], **fields))


def audit_of(web, **shop):
    open_shop(web, **shop)
    return audit()


def problems(web, **shop):
    return audit_of(web, **shop).sites[0].problems


def found(report):
    return [(problem.code, problem.severity, problem.urls) for problem in report.sites[0].problems]


def blocking(*paths):
    return RULES + "".join(f"Disallow: {path}\n" for path in paths)


def shutting_out(*names):
    return RULES + "\n" + "".join(f"User-agent: {name}\n" for name in names) + "Disallow: /\n"


def home(tags, rules=RULES):
    return {"rules": rules, "routes": {"/": page(HOME.replace("</head>", tags + "</head>"))}}
