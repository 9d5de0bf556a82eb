"""The headers on every kind of answer, and what the logs never hold."""

import socket

import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.operations.helpers import RULES, Visitor, only_worker, saved, sql
from tests.support.programs import Site, wait_until

SECRET = "confidential"


@pytest.mark.parametrize("path", ["/", "/bulk/", "/nothing", "/static/icon.svg", "/healthz", "/api/v1/test", "result"])
def test_every_answer_has_the_security_headers(site, path):
    response = site.get(saved(site) if path == "result" else path)
    policy = dict(part.split(maxsplit=1) for part in response.headers["Content-Security-Policy"].split("; "))
    assert policy["default-src"] == policy["frame-ancestors"] == policy["base-uri"] == "'none'"
    assert policy["script-src"] == policy["style-src"] == policy["form-action"] == "'self'"
    assert response.headers["X-Content-Type-Options"] == "nosniff"
    assert response.headers["Referrer-Policy"] == "same-origin"
    assert response.headers.get("X-Robots-Tag") == ("noindex" if path == "result" else None)
    assert "Strict-Transport-Security" not in response.headers
    if "html" in response.headers["Content-Type"]:
        assert response.headers["X-Frame-Options"] == "DENY"
        assert not LexborHTMLParser(response.text).css("script:not([src], [type$=json]), style, [style], [onclick]")


def send_raw(site, request):
    with socket.create_connection(("127.0.0.1", site.port), timeout=60) as connection:
        connection.sendall(request.encode())
        with connection.makefile("rb") as stream:
            return int(stream.readline().split()[1])


def test_logs_hold_no_pasted_text_query_string_or_permalink_id(tmp_path, host):
    with Site(tmp_path) as site:
        visitor, link = Visitor(site), saved(site, f"{RULES}# {SECRET}")
        line = f"{link}?{SECRET}"
        malformed = [
            f"GET {line} HTTP/9.9\r\n\r\n",
            f"GET {line} {SECRET} HTTP/1.1\r\n\r\n",
            f"GET {line}{'a' * 9000} HTTP/1.1\r\n\r\n",
            f"GET {line} HTTP/1.1\r\nHost: localhost\r\n{SECRET} : x\r\n\r\n",
            f"GET {line} HTTP/1.1\r\nHost: {SECRET}.test\r\n\r\n",
            f"POST {line} HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n{SECRET}\r\n",
            f"POST {line} HTTP/1.1\r\nHost: localhost\r\nOrigin: http://{SECRET}.test\r\n\r\n",
            f"POST /?{SECRET} HTTP/1.1\r\nHost: localhost\r\nCookie: csrftoken={'a' * 32}\r\n"
            f"Content-Type: multipart/form-data; x={SECRET}\r\n\r\n",
        ]
        assert all(400 <= send_raw(site, request) < 500 for request in malformed)
        assert visitor.get(f"{link}{SECRET}?{SECRET}").status_code == 404
        assert visitor.post(f"{link}delete/?{SECRET}").status_code == 403
        assert visitor.post(f"{link}?{SECRET}").status_code == 405
        assert visitor.post("/", url=f"ftp://{SECRET}", robots_txt=SECRET).status_code == 400
        assert visitor.api("test", **{SECRET: SECRET}).status_code == 400
        broken = host({f"/page?{SECRET}": f"HTTP/1.1 200 OK\r\n{SECRET}\r\n\r\n".encode()})
        assert visitor.api("indexability", url=f"{broken.origin}/page?{SECRET}").ok

        # The exception that this causes quotes the word. Only the worker that saves a result has it in memory.
        with only_worker(site, 0):
            unread = saved(site)
        sql(site, f"UPDATE tester_result SET kind = '{SECRET}'")
        with only_worker(site, 1):
            crashed = visitor.get(f"{unread}?{SECRET}")
        assert crashed.status_code == 500
        assert SECRET not in crashed.text
        wait_until(lambda: "KeyError" in site.log.read_text(), "the error to be logged")
    log = site.log.read_text()
    assert "500 GET /r/<id:result_id>/" in log
    assert "Invalid request" in log
    assert SECRET not in log
    assert not any(path.split("/")[2] in log for path in (link, unread))
