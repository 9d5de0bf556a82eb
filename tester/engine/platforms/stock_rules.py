"""The lines that platforms write by themselves, from their own files and from captures of sites that run on them."""

SHOP_NUMBER = "/0/"
"""Stands for the number that Shopify puts in front of a store's checkouts and orders."""


def disallow(paths: str) -> tuple[str, ...]:
    return tuple(f"Disallow: {path}" for path in paths.split())


def allow(paths: str) -> tuple[str, ...]:
    return tuple(f"Allow: {path}" for path in paths.split())


def _drupal_assets(folders: str) -> tuple[str, ...]:
    endings = ("css$", "css?", "js$", "js?", "gif", "jpg", "jpeg", "png", "svg")
    return tuple(f"Allow: {folder}*.{ending}" for folder in folders.split() for ending in endings)


WORDPRESS_CORE = disallow("/wp-admin/") + allow("/wp-admin/admin-ajax.php")
_WOOCOMMERCE = disallow(
    "/wp-content/uploads/wc-logs/ /wp-content/uploads/woocommerce_transient_files/ "
    "/wp-content/uploads/woocommerce_uploads/ /*?add-to-cart= /*?*add-to-cart="
)
WORDPRESS = {"*": WORDPRESS_CORE + _WOOCOMMERCE}

_SHOPIFY_CHECKOUT = disallow(
    "/checkouts/ /checkout /carts /orders /0/checkouts /0/orders /*?*oseid=* /*preview_theme_id* "
    "/*preview_script_id* /cdn/wpm/*.js"
)
_SHOPIFY_STORE = _SHOPIFY_CHECKOUT + disallow(
    "/a/downloads/-/* /admin /cart /account /collections/*sort_by* /*/collections/*sort_by* "
    "/collections/*+* /collections/*%2B* /collections/*%2b* /*/collections/*+* /*/collections/*%2B* "
    "/*/collections/*%2b* /blogs/*+* /blogs/*%2B* /blogs/*%2b* /*/blogs/*+* /*/blogs/*%2B* /*/blogs/*%2b* "
    "/policies/ /*/policies/ /*/*?*ls=*&ls=* /*/*?*ls%3D*%3Fls%3D* /*/*?*ls%3d*%3fls%3d* /search "
    "/apple-app-site-association /.well-known/shopify/monorail"
)
SHOPIFY_TEMPLATE = {
    "*": _SHOPIFY_STORE + disallow("/recommendations/products /*/recommendations/products"),
    "adsbot-google": _SHOPIFY_CHECKOUT,
    "nutch": disallow("/"),
    "ahrefsbot": ("Crawl-delay: 10", *_SHOPIFY_STORE),
    "ahrefssiteaudit": ("Crawl-delay: 10", *_SHOPIFY_STORE),
    "mj12bot": ("Crawl-delay: 10",),
    "pinterest": ("Crawl-delay: 1",),
}
"""What `robots.default_groups` is expected to give a template."""
_SHOPIFY_OTHER_VERSIONS = disallow("/*design_theme_id* /services /sf_*")
SHOPIFY = {agent: lines + _SHOPIFY_OTHER_VERSIONS for agent, lines in SHOPIFY_TEMPLATE.items()}
_SHOPIFY_RECENT = disallow(
    "*/collections/*filter*&*filter* /collections/*filter*&*filter* /*/collections/*filter*&*filter* "
    "/sf_private_access_tokens /services/login_with_shop /cart/ /*/cart/ /cart.js /*/cart.js /*/checkouts/ "
    "/*?*ls=*&ls=* /*?*ls%3*ls%3* /*?*preview_theme_id=* /*?*preview_script_id=*"
) + tuple(
    f"Disallow: {folder}/products/*-{'[a-f0-9]' * 8}-remote"
    for folder in ("", "/*", "/collections/*", "/*/collections/*")
)
SHOPIFY_ANY_STORE = {agent: lines + _SHOPIFY_RECENT for agent, lines in SHOPIFY.items()}
"""With the lines that only some stores get. A template learns of those from the store's live file."""

_WIX_ADS = disallow("/_api/* /_partials* /pro-gallery-webapp/v1/galleries/*")
WIX = {
    "*": allow("/") + disallow("*?lightbox="),
    "adsbot-google": _WIX_ADS,
    "adsbot-google-mobile": _WIX_ADS,
    "petalbot": disallow("/"),
    "dotbot": ("Crawl-delay: 10",),
    "ahrefsbot": ("Crawl-delay: 10",),
}

_SQUARESPACE_VIEWS = (
    "author=* tag=* category=* month=* view=* format=json format=page-context format=main-content "
    "format=json-pretty format=ical reversePaginate=*"
)
_SQUARESPACE = (
    disallow("/config /search /account$ /account/ /commerce/digital-download/ /api/ /static/")
    + allow("/api/ui-extensions/")
    + tuple(f"Disallow: /*{joint}{view}" for view in _SQUARESPACE_VIEWS.split() for joint in "?&")
)
SQUARESPACE = dict.fromkeys(("*", "adsbot-google", "adsbot-google-mobile", "adsbot-google-mobile-apps"), _SQUARESPACE)

_DRUPAL_PAGES = (
    "/admin/ /comment/reply/ /filter/tips /filter/tips/ /node/add/ /search/ /search? /user/register /user/register/ "
    "/user/password /user/password/ /user/login /user/login/ /user/logout /user/logout/ /media/oembed /*/media/oembed"
)
DRUPAL = {
    "*": _drupal_assets("/core/ /profiles/")
    + disallow("/core/ /profiles/ /README.md /README.txt /web.config")
    + disallow(_DRUPAL_PAGES)
    + tuple(f"Disallow: /index.php{path}" for path in _DRUPAL_PAGES.split())
}

JOOMLA = {
    "*": disallow(
        "/administrator/ /api/ /bin/ /cache/ /cli/ /components/ /includes/ /installation/ /language/ /layouts/ "
        "/libraries/ /logs/ /modules/ /plugins/ /tmp/"
    )
}

MAGENTO = {
    "*": disallow(
        "/index.php/ /*? /checkout/ /app/ /lib/ /*.php$ /pkginfo/ /report/ /var/ /catalog/ /customer/ /sendfriend/ "
        "/review/ /*SID="
    )
}
