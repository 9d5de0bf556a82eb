"""Generated files and URLs. Each run draws a new seed unless given one, so nothing can be tuned to them."""

from itertools import cycle
from random import Random
from string import ascii_lowercase

ORIGIN = "https://shop.example.com"


class Inputs:
    def __init__(self, seed: int) -> None:
        self._random = Random(seed)
        self._words = [self._word() for _ in range(3_000)]

    def _word(self) -> str:
        return "".join(self._random.choices(ascii_lowercase, k=self._random.randint(4, 10)))

    def _path(self) -> str:
        sections = self._words[:40]
        rest = self._random.choices(self._words, k=self._random.randint(1, 2))
        return "/" + "/".join([self._random.choice(sections), *rest])

    def rules(self, count: int, floating: float = 0.03) -> list[str]:
        """Mostly prefixes, some with wildcards; `floating` is the share that starts with /*."""
        lines = []
        for _ in range(count):
            word, roll = self._word(), self._random.random()
            if self._random.random() < floating:
                pattern = self._random.choice([f"/*?{word}=", f"/*/{word}/", f"/*.{word[:4]}$"])
            else:
                pattern = self._path() + (
                    "/*/" + word if roll < 0.1 else "$" if roll < 0.15 else "/" if roll < 0.6 else ""
                )
            lines.append(f"{'Allow' if self._random.random() < 0.15 else 'Disallow'}: {pattern}")
        return lines

    def grouped_file(self, groups: int) -> str:
        named = (f"User-agent: {self._word()}bot\n" + "\n".join(self.rules(3)) for _ in range(groups))
        return star_file(self.rules(10)) + "\n\n".join(named)

    def file_of_size(self, size: int) -> str:
        return star_file(self.rules(size // 15))[:size].rpartition("\n")[0]

    def urls(self, count: int, rules: list[str], origin: str = ORIGIN) -> list[str]:
        """All distinct. A third aim at some rule, a fifth have a query, and one in twenty needs normalising."""
        urls = []
        for number in range(count):
            roll = self._random.random()
            path = self._path() + "/"
            if roll < 0.33:
                path = self._random.choice(rules).partition(" ")[2].replace("*", self._word()).rstrip("$")
            path += f"{self._random.choice(self._words)}-{number}"
            if self._random.random() < 0.2:
                path += f"?page={number}"
            if self._random.random() < 0.05:
                path += self._random.choice(["/café", "#reviews", "/%7euser", "/a b"])
            urls.append(origin + path)
        return urls


def star_file(rules: list[str]) -> str:
    return "\n".join(["User-agent: *", *rules, ""])


def rules_in(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.startswith(("Allow: /", "Disallow: /"))]


def with_faults(text: str) -> str:
    """Spoil one line in a hundred: its path loses the slash, or its field is misspelt or unsupported."""
    faults = cycle([(": /", ": "), ("Disallow", "Disalow"), ("Disallow", "Noindex")])
    lines = text.split("\n")
    lines[1::100] = [line.replace(*next(faults), 1) for line in lines[1::100]]
    return "\n".join(lines)
