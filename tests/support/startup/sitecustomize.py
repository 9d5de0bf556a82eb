"""Keeps the tests, and each Python program that they start, on loopback. It imports nothing that Python has not."""

import os
import sys

LOG_VARIABLE = "TESTS_OUTSIDE_LOG"


def refuse_other_hosts(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    elif event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if not (host == "::1" or (str(host).startswith("127.") and host.replace(".", "").isdecimal())):
        # The product takes the error for an unreachable site, so the log is what fails the test.
        with open(os.environ[LOG_VARIABLE], "a", encoding="utf-8") as log:  # noqa: PTH123
            print(host, file=log)
        raise OSError(f"Tests may reach only loopback, and not {host}.")


if LOG_VARIABLE in os.environ:
    sys.addaudithook(refuse_other_hosts)
