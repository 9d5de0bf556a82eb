"""Access logs for tests of the traffic report."""

from base64 import b64encode
from itertools import permutations

BROWSER = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/120.0 Safari/537.36"
SEARCH = "https://www.google.com/"
FILE = "User-agent: *\nDisallow: /guides/\nDisallow: /old/\nAllow: /guides/open\n"
DRAFT = FILE + "Disallow: /shoes\n"


def agent_of(name):
    return f"Mozilla/5.0 (compatible; {name}/2.1; +https://bots.example/)"


def hit(path, bot=None, *, day=10, hour=12, status=200, size=1000, address="192.0.2.1", referrer="-"):
    agent = agent_of(bot) if bot else BROWSER
    when = f"{day:02}/Mar/2026:{hour:02}:00:00 +0000"
    return f'{address} - - [{when}] "GET {path} HTTP/1.1" {status} {size} "{referrer}" "{agent}"\n'


def visit(path, **fields):
    return hit(path, referrer=SEARCH, **fields)


def shop_log():
    """Crawlers are caught in the filters of /shoes, and searchers land on pages that FILE blocks."""
    colours = permutations(["red", "blue", "green", "black", "white", "grey"], 3)
    filters = [f"/shoes?colour={','.join(chosen)}&sort={order}" for chosen in colours for order in ("price", "name")]
    return "".join(
        [
            *(hit(path, "Googlebot", day=10 + place % 3) for place, path in enumerate(filters)),
            hit("/robots.txt", "Googlebot"),
            hit("/guides/sizes", "GPTBot") * 4,
            hit("/shoes", "Bytespider") * 5,
            visit("/guides/sizes") * 30,
            visit("/guides/care") * 2,
            visit("/old/sale"),
            visit("/shoes") * 7,
        ]
    )


def in_base64(log):
    return b64encode(log.encode() if isinstance(log, str) else log).decode()


def busy_shop_log():
    """Of 1,000 bot requests, 400 are in filters and 500 in sorted lists, 300 of them in both."""
    mixes = [",".join(it) for it in permutations(["red", "blue", "green", "black", "white", "grey"], 3)][:100]
    filters = [f"/shop/?filter_colour={mix}" for mix in mixes]
    orders = ("price", "date", "rating", "popularity")
    both = [f"{path}&orderby={order}" for path in filters for order in orders[:3]]
    lists = [f"/category/c{number}/" for number in range(50)]
    products = [f"/product/p{number}/" for number in range(20)]
    return "".join(
        [
            *(hit(path, "GPTBot") for path in filters + both),
            *(hit(f"{path}?orderby={order}", "Googlebot") for path in lists for order in orders),
            *(hit(path, "AhrefsBot") * 3 for path in lists),
            *(hit(path, "Bytespider") * 10 + hit(path, "ChatGPT-User") for path in products),
            hit("/shop/", "Googlebot") * 30,
            *(visit(path) + visit(f"{path}?srsltid=AfmBOo{place}") for place, path in enumerate(products)),
        ]
    )
