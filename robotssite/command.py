"""The `robots-tester` command. Each subcommand imports what it needs, so that `check` never loads Django."""

import os
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, HelpFormatter, Namespace
from functools import partial

from tester import __version__
from tester.cli import arguments
from tester.config import BadSetting
from tester.engine.errors import Refusal
from tester.jobs.garbage import collect_rarely

_FORK_SAFETY = "OBJC_DISABLE_INITIALIZE_FORK_SAFETY"
# With abbreviations --url would pass for --urls. Asking the terminal for its width would import shutil, which is slow.
_Parser = partial(ArgumentParser, formatter_class=partial(HelpFormatter, width=100), allow_abbrev=False)


def _address(text: str) -> str:
    if (match := re.fullmatch(r".+:(\d{1,5})", text)) and int(match[1]) < 65536:
        return text
    raise ArgumentTypeError("give a host and a port, such as 127.0.0.1:8000")


def _prepare_to_fork() -> None:
    if sys.platform == "win32":
        raise BadSetting(
            "The web site does not run on Windows. Run it in WSL, or in Docker with the project’s compose.yaml. "
            "The other commands do not need it."
        )
    if sys.platform == "darwin" and _FORK_SAFETY not in os.environ:
        # macOS aborts a forked process that looks up a name. It reads this switch only as a program starts.
        os.execve(sys.executable, sys.orig_argv, {**os.environ, _FORK_SAFETY: "YES"})


def _serve(options: Namespace) -> int:
    _prepare_to_fork()
    from robotssite.server import serve

    serve(options.bind)
    return 0


def _manage(options: Namespace) -> int:
    _prepare_to_fork()
    from django.core.management import execute_from_command_line

    execute_from_command_line(["robots-tester manage", *options.words])
    return 0


def _add_serve(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--bind", type=_address, default="127.0.0.1:8000", metavar="HOST:PORT", help="default: %(default)s"
    )
    parser.set_defaults(run=_serve)


def _add_manage(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="...")
    parser.set_defaults(run=_manage)


_COMMANDS = {
    "check": (arguments.add_check, "test URLs, or check a file for faults"),
    "lint": (arguments.add_lint, "check files before a commit or a release"),
    "compare": (arguments.add_compare, "list the URLs that an edit affects"),
    "fix": (arguments.add_fix, "repair, tidy or edit a file"),
    "audit": (arguments.add_audit, "audit a site from its address, or many sites"),
    "traffic": (arguments.add_traffic, "weigh a file against access logs and search exports"),
    "serve": (_add_serve, "run the web site"),
    "manage": (_add_manage, "run an operator’s command: prune, backup, check --deploy"),
}


def build_parser(first_word: str = "") -> ArgumentParser:
    """If the first word names a command, the others are left out, since each takes time to set up."""
    parser = _Parser(prog="robots-tester", description="Find out what a robots.txt file lets crawlers fetch.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND", parser_class=_Parser)  # type: ignore[call-overload]
    for name in [first_word] if first_word in _COMMANDS else _COMMANDS:
        add_options, purpose = _COMMANDS[name]
        add_options(commands.add_parser(name, help=purpose))
    return parser


def _import_msgspec_alone() -> None:
    """msgspec takes typing_extensions if it can. We need nothing of that, and it is an eighth of a short run."""
    if "typing_extensions" not in sys.modules:
        sys.modules["typing_extensions"] = None  # type: ignore[assignment]  # this makes importing it fail
        try:
            import msgspec  # noqa: F401
        finally:
            del sys.modules["typing_extensions"]


def _parse_arguments() -> Namespace:
    parser = build_parser(*sys.argv[1:2])
    options, rest = parser.parse_known_args()
    # argparse leaves over the URLs that come after an option when others came before it.
    if "url" in options and not any(word.startswith("-") for word in rest):
        options.url += rest
    elif rest:
        parser.error(f"unrecognized arguments: {' '.join(rest)!r}")
    return options


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "robotssite.settings"
    options = _parse_arguments()
    is_job = options.run not in (_serve, _manage)
    if is_job:
        collect_rarely()
        _import_msgspec_alone()
    try:
        status = options.run(options)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, `head` say, has gone. Python would try to flush again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 141
    except (Refusal, BadSetting, OSError) as error:
        from tester.cli.terminal import say

        say(f"robots-tester: {error}")
        status = 2
    except KeyboardInterrupt:
        status = 130
    if is_job:
        # A job has closed its files by now, and freeing every object would take a tenth of a short run.
        sys.stderr.flush()
        os._exit(status)
    sys.exit(status)
