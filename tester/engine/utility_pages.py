"""The pages that most sites keep from crawlers on purpose, such as carts, logins and search results."""

import re

_UTILITY = (
    r"(?i)^(?:/[a-z]{2}(?:-[a-z]{2})?)?/(?:carts?|basket|checkouts?|(?:my-)?account|customer|orders|wishlist|log-?(?:in|out)"
    r"|sign-?(?:in|up)|register|(?:wp-)?admin|administrator|wp-login|wp-json|xmlrpc|cgi-bin|cdn-cgi/l|(?:catalog)?search)"
    r"(?:\.php)?(?:[/?]|$)|[?&](?:s|q|query|search|sid|phpsessid|preview)=|/feed/?$"
)


def looks_like_utility(path: str) -> bool:
    return bool(re.search(_UTILITY, path))
