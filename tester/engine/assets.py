"""What can be told from a path or a pattern alone about styles, scripts, fonts and images."""

import re
from collections.abc import Iterable
from itertools import takewhile
from typing import NamedTuple

_CODE_TYPES = r"css|m?js|woff2?|[ot]tf|eot"
_IMAGE_TYPES = r"avif|bmp|gif|heic|ico|jpe?g|png|svg|tiff?|webp"
_FOLDER_NAMES = (
    r"css|js|style(?:sheet)?s?|(?:java)?scripts?|fonts?|images?|imgs?|icons?|thumb(?:nail)?s?|photos|pictures|pics|"
    r"media|static|assets|bundles|skins?|themes?|uploads|wp-content|wp-includes|next|nuxt|astro|sites/[^/]+/files"
)
# A search is several times quicker if all its branches start with one set of characters.
_NAMES_ASSETS = re.compile(
    rf"[./*](?:(?<=\.)(?:{_CODE_TYPES}|{_IMAGE_TYPES})(?![a-z])|(?<!\.)[_.]?(?:{_FOLDER_NAMES})(?=[/*$?]|\Z))",
    re.IGNORECASE,
)
_FILE_TYPE = re.compile(rf"\.(?:{_CODE_TYPES}|(?P<image>{_IMAGE_TYPES}))\Z", re.IGNORECASE)
# Site builders keep nothing else in these folders, and serve nothing but images from these addresses.
_BUILDERS_OWN = re.compile(
    r"(?:[^?/]*+/)+?(?:(?:_next/static|_nuxt|_astro|_app/immutable|_ipx|_gatsby/image|cdn-cgi/image)/"
    r"|(?:_next/image|_vercel/image|\.netlify/images|_image)/?\?)"
)
_BUNDLER = re.compile(r"[^?]*(?:/bundles/[^?]*|Resource\.axd|/load\.php)\?", re.IGNORECASE)
# A hash, a version or a date. A hash without digits gives itself away by its capitals.
_CHANGING = re.compile(r"\d.*\d|(?:^|[-_.])v?\d|(?:[a-z][\w-]?[A-Z].*){2}|[a-f]{8}")
_YEAR_FOLDER = re.compile(r"20\d\d/")

SHOP_PICTURES = "/cdn/shop/"
"""Shopify serves all the photos of a store's products and collections from the folders in this one."""
PHOTO_TYPES = (".jpg", ".JPG", ".jpeg", ".png", ".webp", ".gif")
"""Rules tell capitals apart, and cameras write them."""
_USUAL_PHOTO_TYPES = (".jpg", ".png", ".webp")


class StablePlace(NamedTuple):
    """A pattern, in two parts, that will still match a resource after the site's next build."""

    start: str
    ending: str = ""
    """For a folder, the wildcard and the type of file."""
    holds_images: bool = False

    @property
    def pattern(self) -> str:
        return self.start + self.ending

    def with_versions(self) -> list["StablePlace"]:
        """A build may add a query such as `?v=2` to a style or a script, or drop it."""
        if self.holds_images or not self.ending:
            return [self]
        return [self._replace(ending=self.ending[:-1] + mark) for mark in "$?"]


def is_about_assets(pattern: str) -> bool:
    return bool(_NAMES_ASSETS.search(pattern))


def ends_at_assets(pattern: str) -> bool:
    """Tell whether the pattern covers a whole folder or type of them, and not some part further in."""
    return any(found.end() >= len(pattern.rstrip("/*$?")) for found in _NAMES_ASSETS.finditer(pattern))


def is_resource(path: str) -> bool:
    file, mark, _ = path.partition("?")
    return bool(_FILE_TYPE.search(file) or _BUILDERS_OWN.match(path) or (mark and _BUNDLER.match(path)))


def is_picture(path: str) -> bool:
    file_type = _FILE_TYPE.search(path.partition("?")[0])
    return bool(file_type and file_type["image"])


def picture_folder(path: str) -> str:
    """Return the folder that a picture shares with others, without any date, hash or version."""
    if path.startswith(SHOP_PICTURES):
        return SHOP_PICTURES
    folders = path.partition("?")[0].split("/")[1:-1]
    return "/".join(["", *takewhile(lambda part: not _CHANGING.search(part), folders), ""])


def start_of_pictures(folder: str, paths: Iterable[str]) -> str:
    """Beside the uploads that are filed by year stand folders that a person has named, and those may be private."""
    return folder + "20" if all(_YEAR_FOLDER.match(path, len(folder)) for path in paths) else folder


def other_pictures(path: str, photo_types: tuple[str, ...] = _USUAL_PHOTO_TYPES) -> list[str]:
    """Make up the paths of pictures beside this one: one of its type, and photos. A site's top folder has none."""
    file, mark, query = path.partition("?")
    file_type = _FILE_TYPE.search(file)
    if not (file_type and file_type["image"]) or picture_folder(path) == "/":
        return []
    types = dict.fromkeys([file_type[0], *photo_types])
    return [f"{file.rpartition('/')[0]}/any-other-picture{it}{mark}{query}" for it in types]


def other_photos(paths: Iterable[str]) -> list[str]:
    """Make up the pictures that must open for the folder of these to count as open, in every type of photo."""
    return list(dict.fromkeys(other for path in paths for other in other_pictures(path, PHOTO_TYPES)))


def stable_place(path: str) -> StablePlace | None:
    """Return the narrowest such pattern, or None if it would have to open pages too."""
    if found := _BUILDERS_OWN.match(path):
        return StablePlace(found[0])
    file, mark, query = path.partition("?")
    *folders, name = file[1:].split("/")
    changes_at = next((at for at, part in enumerate([*folders, name]) if _CHANGING.search(part)), None)
    folder = "/".join(["", *folders[:changes_at], ""])
    if not (file_type := _FILE_TYPE.search(name)):
        if changes_at is not None:
            return StablePlace(folder) if is_about_assets(folder) else None
        # The same script may serve pages too, so its first parameter stays.
        name, equals, _ = query.partition("=")
        return StablePlace(file + (mark or "$") + (name + equals if equals else ""))
    ending = file_type[0] + (mark or "$")
    if not file_type["image"]:
        return StablePlace(folder, "*" + ending)
    if is_about_assets(folder):
        return StablePlace(start_of_pictures(folder, [file]), "*" + ending, holds_images=True)
    # Any other folder may hold pictures that are not meant to be found.
    if changes_at is None:
        return StablePlace(file + (mark or "$"))
    start = folder + re.split(r"[-_.\d]", [*folders, name][changes_at])[0]
    return StablePlace(start, "*" + ending, holds_images=True) if start != "/" else None
