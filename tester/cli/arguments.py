"""The options of each command. A command's module is imported only when it runs, so that all start fast."""

from argparse import ArgumentParser, Namespace

_EXIT_STATUS = (
    "Exit status: 0 if the run worked and every stated expectation held, 1 if one did not, "
    "2 for a bad call or unreadable input."
)


def add_check(parser: ArgumentParser) -> None:
    parser.description = (
        "Test URLs against the live robots.txt, or against a file. With a file and no URL, check the file."
    )
    parser.epilog = _EXIT_STATUS
    parser.add_argument("url", nargs="*", metavar="URL", help="with --file, a bare path will do")
    parser.add_argument("--file", metavar="ROBOTS_TXT", help="use this file and make no request; - for standard input")
    parser.add_argument("--urls", metavar="FILE", help="a text list, CSV, TSV, xlsx or sitemap; - for standard input")
    parser.add_argument("--tests", metavar="FILE", help="what must be allowed or blocked; fail on any that is not")
    parser.add_argument("--column", default="", metavar="NAME", help="the column of --urls or --tests that holds URLs")
    parser.add_argument("--sitemap", metavar="URL", help="test the URLs of this sitemap or sitemap index")
    parser.add_argument("--site", default="", metavar="URL", help="the site that bare paths and --file belong to")
    parser.add_argument(
        "--crawler",
        action="append",
        metavar="NAME",
        help="may be repeated; default: Googlebot, and with --tests also bingbot",
    )
    parser.add_argument("--expect", choices=["allowed", "blocked"], help="fail unless this is true of every URL")
    parser.add_argument("--fail-on", choices=["error", "warning"], help="fail on a finding this serious, or worse")
    parser.add_argument(
        "--ignore", action="append", default=[], metavar="CODE", help="do not fail on this finding; may be repeated"
    )
    parser.add_argument("--format", choices=["text", "json", "csv", "github"], default="text")
    parser.set_defaults(run=_check)


def add_lint(parser: ArgumentParser) -> None:
    parser.description = "Check robots.txt files, and fail on an error or a warning. It makes no request."
    parser.epilog = _EXIT_STATUS
    parser.add_argument("files", nargs="*", metavar="ROBOTS_TXT")
    parser.add_argument("--staged", action="store_true", help="also fail if the staged commit deletes a robots.txt")
    parser.add_argument("--site", default="", metavar="URL", help="the site that the files belong to")
    parser.add_argument("--tests", metavar="FILE", help="what each file must allow or block")
    parser.add_argument("--fail-on", choices=["error", "warning"], default="warning", help="default: %(default)s")
    parser.add_argument(
        "--ignore", action="append", default=[], metavar="CODE", help="do not fail on this finding; may be repeated"
    )
    parser.set_defaults(run=_lint)


def add_compare(parser: ArgumentParser) -> None:
    parser.description = "List the URLs that a new robots.txt opens or closes."
    parser.epilog = _EXIT_STATUS
    parser.add_argument("old", metavar="OLD", help="a file, - for standard input, or a site’s URL for its live file")
    parser.add_argument("new", metavar="NEW", help="likewise")
    parser.add_argument("--crawler", action="append", metavar="NAME", help="may be repeated; default: all")
    parser.add_argument("--urls", metavar="FILE", help="your own URLs, in any list format, to serve as examples")
    parser.add_argument(
        "--fail-on-change", action="store_true", help="fail unless it is proved that no URL is affected"
    )
    parser.add_argument("--format", choices=["text", "json"], default="text")
    parser.set_defaults(run=_compare)


def add_fix(parser: ArgumentParser) -> None:
    parser.description = "Print an edited robots.txt file, and the effects of the edits on standard error."
    parser.epilog = (
        "A PURPOSE is a kind of crawler: search, ai-training, ai-search, ads, seo-tools, link-previews, "
        "or user-triggered for assistants that fetch a page for a person."
    )
    parser.add_argument("file", metavar="FILE", help="a file, - for standard input, or a site’s URL for its live file")
    parser.add_argument("--repair", choices=["safe", "all"], help="safe repairs open and close nothing for Google")
    parser.add_argument(
        "--copy-rule",
        action="append",
        default=[],
        nargs=2,
        metavar=("CRAWLER", "PATH"),
        help="copy the * group’s Disallow of this path into the crawler’s group",
    )
    parser.add_argument("--tidy", action="store_true", help="remove needless rules, and merge repeated groups")
    parser.add_argument("--block", action="append", default=[], metavar="PURPOSE", help="may be repeated")
    parser.add_argument(
        "--allow", action="append", default=[], metavar="PURPOSE", help="let them follow your general rules"
    )
    parser.add_argument(
        "--except", action="append", default=[], dest="left_out", metavar="NAME", help="a crawler to leave as it is"
    )
    parser.add_argument("--site", default="", metavar="URL", help="the site that the file belongs to")
    parser.add_argument("--write", action="store_true", help="replace the file, in place of printing it")
    parser.set_defaults(run=_fix)


def add_audit(parser: ArgumentParser) -> None:
    parser.description = (
        "Audit one site: robots.txt at each of its addresses, the home page’s resources and the sitemaps. "
        "Of several sites, read only each robots.txt."
    )
    parser.epilog = _EXIT_STATUS
    parser.add_argument("url", nargs="*", metavar="SITE", help="an address, such as example.com")
    parser.add_argument("--sites", metavar="FILE", help="up to 100 sites, in any list format; - for standard input")
    parser.add_argument("--column", default="", metavar="NAME", help="the column of --sites that holds the addresses")
    parser.add_argument(
        "--also", action="append", default=[], metavar="HOST", help="another host of the one site; may be repeated"
    )
    parser.add_argument("--corrected", metavar="FILE", help="write the one site’s robots.txt with its sure corrections")
    parser.add_argument("--since", metavar="EARLIER.json", help="lead with what differs from this run’s JSON")
    parser.add_argument("--fail-on", choices=["error", "warning"], help="fail on a problem this serious, or worse")
    parser.add_argument(
        "--history", metavar="FOLDER", help="keep dated runs there, and print only what got worse or was fixed"
    )
    parser.add_argument("--fail-on-change", action="store_true", help="fail if anything differs from the earlier run")
    parser.add_argument("--fail-on-worse", action="store_true", help="fail if a site got worse than in the earlier run")
    parser.add_argument("--format", choices=["text", "json", "markdown", "csv", "blocked-urls"], default="text")
    parser.set_defaults(run=_audit)


def add_traffic(parser: ArgumentParser) -> None:
    parser.description = (
        "Weigh a robots.txt file, and a draft of it, against access logs and search exports. They are sent nowhere."
    )
    parser.epilog = _EXIT_STATUS
    parser.add_argument("logs", nargs="+", metavar="FILE", help="plain, gzipped or zipped; - for standard input")
    parser.add_argument("--site", default="", metavar="URL", help="read this site’s live robots.txt and its sitemap")
    parser.add_argument("--file", metavar="ROBOTS_TXT", help="use this file in place of the live one")
    parser.add_argument("--draft", metavar="FILE", help="replay the traffic on this new robots.txt")
    parser.add_argument(
        "--live-since", default="", metavar="DATE", help="the day on which the file went live, such as 2026-03-31"
    )
    parser.add_argument(
        "--confirm-addresses", action="store_true", help="fetch the addresses that crawlers’ operators publish"
    )
    parser.add_argument("--host", default="", help="the host to count, in logs of several; default: the site’s")
    parser.add_argument("--column", default="", metavar="NAME", help="the column of a table that holds the URLs")
    parser.add_argument("--fail-on", choices=["error", "warning"], help="fail on a finding this serious, or worse")
    parser.add_argument("--format", choices=["text", "json", "markdown", "csv"], default="text")
    parser.set_defaults(run=_traffic)


def _traffic(options: Namespace) -> int:
    from tester.cli.traffic import run

    return run(options)


def _audit(options: Namespace) -> int:
    from tester.cli.audit import run

    return run(options)


def _check(options: Namespace) -> int:
    from tester.cli.check import run

    return run(options)


def _lint(options: Namespace) -> int:
    from tester.cli import lint

    checking = ArgumentParser()
    add_check(checking)
    return lint.run(checking.parse_args([], options))  # this adds the defaults of the options that lint lacks


def _compare(options: Namespace) -> int:
    from tester.cli.compare import run

    return run(options)


def _fix(options: Namespace) -> int:
    from tester.cli.fix import run

    return run(options)
