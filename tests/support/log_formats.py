"""Writes the same requests as each kind of server logs them."""

import json
from datetime import UTC, datetime, timedelta, timezone
from typing import NamedTuple
from urllib.parse import quote

from tests.lists.files import table
from tests.support.traffic import BROWSER, SEARCH, agent_of

HOST = "shop.example"


class Hit(NamedTuple):
    target: str
    agent: str = BROWSER
    referrer: str = ""
    status: int = 200
    size: int = 1000
    time: datetime = datetime(2026, 3, 10, 23, 30, 15, tzinfo=UTC)
    address: str = "192.0.2.1"
    method: str = "GET"
    host: str = HOST

    @property
    def url(self):
        return f"https://{self.host}{self.target}"

    @property
    def iso(self):
        return f"{self.time:%Y-%m-%dT%H:%M:%S}Z"


def sample_hits():
    """Eight days, with the characters that some format escapes."""
    google, first = agent_of("Googlebot"), Hit("/").time
    hits = [
        Hit("/robots.txt", google, size=80),
        Hit("/robots.txt", agent_of("bingbot"), status=503, size=0),
        Hit("/guides/caf%C3%A9?a=1%2F2&b=x+y", google, address="2001:db8::1"),
        Hit('/old/"quoted"', agent_of("bingbot"), status=404),
        Hit("/guides/open", agent_of("GPTBot") + ' "beta"', status=304, size=0),
        Hit("/feed", "Tiny Tiny RSS/1.11 (http://tt-rss.org/)"),
        Hit("/old/invite/7", agent_of("ChatGPT-User")),
        Hit("/guides/caf%C3%A9?a=1%2F2&b=x+y", referrer=SEARCH),
        Hit("/old/gone", referrer=SEARCH, status=404),
        Hit("/cart", referrer=f"https://{HOST}/shoes", method="POST"),
        Hit("/", ""),
        *[Hit("/guides/sizes", referrer="https://www.bing.com/search?q=shoe+sizes")] * 12,
        *[Hit("/shoes", referrer=SEARCH)] * 3,
        *(Hit(f"/shoes?sort=price&page={page}", google, size=2000 + page) for page in range(30)),
    ]
    return [hit._replace(time=first + timedelta(days=at % 8)) for at, hit in enumerate(hits)]


def _parts(hit, mark='\\"'):
    """Return the time, the request, the status and size, and the two headers, as the combined log has them."""
    target, referrer, agent = (text.replace('"', mark) or "-" for text in (hit.target, hit.referrer, hit.agent))
    time = hit.time.astimezone(timezone(timedelta(hours=5, minutes=30)))
    request = f'"{hit.method} {target} HTTP/1.1"'
    return f"[{time:%d/%b/%Y:%H:%M:%S %z}]", request, f"{hit.status} {hit.size or '-'}", f'"{referrer}" "{agent}"'


def combined(hit, mark='\\"'):
    return f"{hit.address} - - {' '.join(_parts(hit, mark))}"


def common(hit):
    return f"{hit.address} - - {' '.join(_parts(hit)[:3])}"


def _kinsta(hit):
    time, _, _, headers = _parts(hit, "\\x22")
    target = hit.target.replace('"', "\\x22")
    request = f'{hit.method} "{target}" HTTP/2.0 {hit.status}'
    return f'{hit.host} {hit.address} {time} {request} {headers} {hit.address} "/index.php" - - {hit.size} 0.2 0.2'


def _load_balancer(hit):
    url, agent = (text.replace('"', "\\x22") for text in (f"https://{hit.host}:443{hit.target}", hit.agent or "-"))
    return (
        f"h2 {hit.time:%Y-%m-%dT%H:%M:%S.%f}Z app/lb/1 {hit.address}:2817 10.0.0.1:80 0.000 0.001 0.000 {hit.status} "
        f'{hit.status} 34 {hit.size} "{hit.method} {url} HTTP/2.0" "{agent}" - - arn "Root=1" "-" "-" 0'
    )


def _w3c(names, separator, escaped_url, escaped_header):
    def write(hits):
        lines = ["#Version: 1.0", f"#Fields: date time c-ip cs-method cs-uri-stem cs-uri-query {names}"]
        for hit in hits:
            path, _, query = map(escaped_url, hit.target.partition("?"))
            cells = [f"{hit.time:%Y-%m-%d}", f"{hit.time:%H:%M:%S}", hit.address, hit.method, path, query, hit.host]
            cells += [escaped_header(hit.agent), hit.referrer, str(hit.status), str(hit.size), "d1.cdn.example"]
            lines.append(separator.join(cell or "-" for cell in cells))
        return "\r\n".join(lines) + "\r\n"

    return write


def _cloudflare(hit):
    return {
        "ClientIP": hit.address,
        "ClientRequestHost": hit.host,
        "ClientRequestMethod": hit.method,
        "ClientRequestPath": hit.target.partition("?")[0],
        "ClientRequestURI": hit.target,
        "ClientRequestReferer": hit.referrer,
        "ClientRequestUserAgent": hit.agent,
        "EdgeResponseBytes": hit.size,
        "EdgeResponseStatus": hit.status,
        "EdgeStartTimestamp": int(hit.time.timestamp()) * 10**9,
    }


def _caddy(hit):
    headers = {name: [text] for name, text in (("User-Agent", hit.agent), ("Referer", hit.referrer)) if text}
    request = {"client_ip": hit.address, "method": hit.method, "host": hit.host, "uri": hit.target, "headers": headers}
    answer = {"size": hit.size, "status": hit.status, "resp_headers": {"Content-Length": ["7"], "Date": ["Mon"]}}
    return {
        "level": "info",
        "ts": hit.time.timestamp() + 0.25,
        "logger": "http.log.access",
        "request": request,
    } | answer


def _traefik(hit):
    return {
        "ClientHost": hit.address,
        "DownstreamContentSize": hit.size,
        "DownstreamStatus": hit.status,
        "RequestHost": hit.host,
        "RequestMethod": hit.method,
        "RequestPath": hit.target,
        "StartUTC": f"{hit.time:%Y-%m-%dT%H:%M:%S}.123456789Z",
        "level": "info",
        "request_Referer": hit.referrer,
        "request_User-Agent": hit.agent,
    }


def _vercel(hit):
    proxy = {
        "timestamp": int(hit.time.timestamp()) * 1000,
        "method": hit.method,
        "host": hit.host,
        "path": hit.target,
        "userAgent": [hit.agent],
        "referer": hit.referrer,
        "statusCode": hit.status,
        "clientIp": hit.address,
        "responseByteSize": hit.size,
    }
    return {"deploymentId": "dpl_1", "host": "build.example", "path": "/[slug]", "proxy": proxy}


def _nginx_json(hit):
    return {
        "time_iso8601": hit.iso,
        "remote_addr": hit.address,
        "request": f"{hit.method} {hit.target} HTTP/1.1",
        "status": str(hit.status),
        "body_bytes_sent": str(hit.size),
        "http_referer": hit.referrer,
        "http_user_agent": hit.agent,
    }


def _csv(hits):
    header = ["Timestamp", "IP", "Method", "URL", "Status", "Bytes", "Referrer", "User agent"]
    rows = [[it.iso, it.address, it.method, it.url, it.status, it.size, it.referrer, it.agent] for it in hits]
    return table([header, *rows])


def _lines(line_of):
    return lambda hits: "".join(f"{line_of(hit)}\n" for hit in hits)


def _json_lines(record_of):
    return _lines(lambda hit: json.dumps(record_of(hit)))


WRITERS = {
    "apache": _lines(combined),
    "nginx": _lines(lambda hit: combined(hit, "\\x22")),
    "nginx-forwarded": _lines(lambda hit: f'{combined(hit)} "-"'),
    "host-first": _lines(lambda hit: f"{hit.host}:443 {combined(hit)}"),
    "host-second": _lines(lambda hit: combined(hit).replace(" - - ", f" {hit.host} - ", 1)),
    "host-last": _lines(lambda hit: f'{combined(hit)} "198.51.100.7" "{hit.host}" 0.012'),
    "host-labelled": _lines(lambda hit: f"{combined(hit)} TLSv1.3 rt=0.012 up=app.internal host={hit.host}"),
    "signed-in": _lines(lambda hit: combined(hit).replace(" - - ", " - some.user ", 1)),
    "extra-fields": _lines(lambda hit: f'{combined(hit)} "198.51.100.7, 10.0.0.1" rt=0.012'),
    "quoted-line": _lines(lambda hit: f'"{combined(hit)}"'),
    "kinsta": _lines(_kinsta),
    "iis": _w3c(
        "cs-host cs(User-Agent) cs(Referer) sc-status sc-bytes s-computername",
        " ",
        str,
        lambda text: text.replace(" ", "+"),
    ),
    "cloudfront": _w3c(
        "x-host-header cs(User-Agent) cs(Referer) sc-status sc-bytes cs(Host)",
        "\t",
        lambda text: text.replace("%", "%25"),
        lambda text: quote(text, safe="/();:+,"),
    ),
    "cloudflare": _json_lines(_cloudflare),
    "caddy": _json_lines(_caddy),
    "traefik": _json_lines(_traefik),
    "vercel": _json_lines(_vercel),
    "vercel-array": lambda hits: json.dumps(list(map(_vercel, hits)), indent=2),
    "nginx-json": _json_lines(_nginx_json),
    "csv": _csv,
}
WITHOUT_REFERRERS = {"load-balancer": _lines(_load_balancer)}
