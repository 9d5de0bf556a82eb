"""The one table of platforms. Its facts are of January 2027, from documents and source code: no dashboard was seen."""

from tester.engine.platforms import stock_rules
from tester.engine.platforms.platform import Form, Instruction, Marks, Platform, Trust
from tester.engine.platforms.stock_rules import disallow


def _second_hand(text: str) -> Instruction:
    return Instruction(text, Trust.SECOND_HAND)


def _unconfirmed(text: str) -> Instruction:
    return Instruction(text, Trust.UNCONFIRMED)


_UPLOAD = _unconfirmed(
    "In your host’s file manager, or by FTP, open the site’s top folder. It is often called public_html."
)
_PUT_FILE = Instruction("Put the new file there under the name robots.txt, over any file of that name.")
_OLD_FILE_BACK = Instruction("Put the old file back. If there was none, delete the new one.")
_PASTE_OLD = Instruction("Paste the old text into the same box, and save.")
_FILE_WINS = Instruction(
    "A file called robots.txt in the site’s top folder wins over this setting. If there is one, replace that file."
)
_DELETE_FILE = Instruction("To get WordPress’s own rules back, delete robots.txt from the site’s top folder.")

WORDPRESS = Platform(
    key="wordpress",
    name="WordPress",
    form=Form.FILE,
    summary="Upload the file to the top folder of your WordPress site.",
    steps=(_UPLOAD, _PUT_FILE),
    way_back=(_OLD_FILE_BACK, _DELETE_FILE),
    cautions=(
        Instruction(
            "WordPress makes up a robots.txt only while there is no real file. Once you upload one, neither "
            "WordPress nor its plugins add anything to it."
        ),
        _unconfirmed("On WordPress.com you cannot edit the file unless your plan allows plugins."),
    ),
    sources=("WordPress 6.1’s source", "Rank Math’s help text, on physical files", "WooCommerce’s pull requests"),
    marks=Marks(
        headers={"link": "api.w.org"},
        generator="wordpress",
        selector='link[rel="https://api.w.org/"], link[rel=stylesheet][href*="/wp-content/"], '
        'script[src*="/wp-includes/"], script[src*="/wp-content/"]',
        file=((b"/wp-admin",),),
    ),
    defaults=stock_rules.WORDPRESS,
    first_rules=stock_rules.WORDPRESS_CORE,
    usual_sitemap="/wp-sitemap.xml",
)

YOAST = Platform(
    key="yoast",
    name="WordPress with Yoast SEO",
    form=Form.PASTED,
    summary="Paste the text into Yoast’s file editor.",
    steps=(
        _second_hand("In WordPress, open Yoast SEO > Tools > File editor."),
        _second_hand("If it offers to create a robots.txt file, let it."),
        Instruction("Replace all that is in the robots.txt box with the new text, and save."),
    ),
    way_back=(
        Instruction("Paste the old text into the same box, and save. If it has a % sign, upload it as a file instead."),
        _DELETE_FILE,
    ),
    cautions=(
        Instruction(
            "The file editor is missing if your account may not edit files. Then upload the file to the site’s top "
            "folder instead."
        ),
        Instruction("Yoast deletes escapes such as %2B when it saves, which changes what a rule blocks."),
    ),
    sources=("Yoast SEO’s tool-file-editor.php and WordPress’s sanitiser, read but not run",),
    marks=Marks(selector="script.yoast-schema-graph", file=((b"yoast block",),)),
    runs_on="wordpress",
    defaults=stock_rules.WORDPRESS,
    first_rules=stock_rules.WORDPRESS_CORE,
    usual_sitemap="/sitemap_index.xml",
)

RANK_MATH = Platform(
    key="rank-math",
    name="WordPress with Rank Math",
    form=Form.PASTED,
    summary="Paste the text into Rank Math’s robots.txt box.",
    steps=(
        Instruction("In WordPress, open Rank Math > General Settings > Edit robots.txt. It shows in advanced mode."),
        Instruction("Replace all that is in the box with the new text, and save."),
    ),
    way_back=(_PASTE_OLD, Instruction("To get the default rules back, empty the box and save.")),
    cautions=(
        _FILE_WINS,
        Instruction("The box is ignored while Settings > Reading > Discourage search engines is ticked."),
    ),
    sources=("Rank Math’s source, June 2026",),
    marks=Marks(selector='script[class^="rank-math-schema"]'),
    runs_on="wordpress",
    defaults=stock_rules.WORDPRESS,
    first_rules=stock_rules.WORDPRESS_CORE,
    usual_sitemap="/sitemap_index.xml",
)

AIOSEO = Platform(
    key="aioseo",
    name="WordPress with All in One SEO",
    form=Form.PASTED,
    summary="Import the text in All in One SEO’s Robots.txt Editor.",
    steps=(
        Instruction(
            "In WordPress, open All in One SEO > Tools > Robots.txt Editor, and switch on Enable Custom Robots.txt."
        ),
        Instruction("Delete the rules that are listed there. An import adds to them, and takes none away."),
        Instruction("Import the new text, and save."),
    ),
    way_back=(
        Instruction("Delete the rules again, and import the old text."),
        Instruction("To get the default rules back, switch off Enable Custom Robots.txt."),
    ),
    cautions=(
        _FILE_WINS,
        Instruction(
            "An import keeps only User-agent, Allow, Disallow, Crawl-delay and Clean-param lines. It drops empty "
            "Disallow lines, and decodes escapes such as %2B."
        ),
    ),
    sources=("aioseo.com/docs", "All in One SEO’s RobotsTxt.php, June 2026, read but not run"),
    marks=Marks(generator="all in one seo", selector="script.aioseo-schema"),
    runs_on="wordpress",
    defaults=stock_rules.WORDPRESS,
    first_rules=stock_rules.WORDPRESS_CORE,
)

SHOPIFY = Platform(
    key="shopify",
    name="Shopify",
    form=Form.LIQUID,
    summary="Paste the template into your Shopify theme as robots.txt.liquid.",
    steps=(
        Instruction("In Shopify, open Online Store > Themes, and choose Edit code for the theme that is live."),
        Instruction(
            "If the templates folder has a robots.txt.liquid, open it and keep a copy of its text. If not, add a "
            "new template of the kind robots.txt."
        ),
        Instruction("Replace all that is in it with the new template, and save."),
    ),
    way_back=(
        Instruction("If the theme had a robots.txt.liquid, paste your copy of it back."),
        _unconfirmed("If it had none, delete robots.txt.liquid. Shopify then serves its own rules again."),
    ),
    cautions=(
        _second_hand("The template belongs to one theme. Add it again when you change themes or upload one as a zip."),
        _second_hand(
            "A template may be given older default rules than a store without one, so check the live file afterwards."
        ),
    ),
    sources=("shopify.dev, on robots.txt.liquid", "shopifyranked.com, May 2026", "A Shopify community thread, retold"),
    marks=Marks(
        headers={"x-shopid": "", "x-shopify-stage": "", "powered-by": "shopify"},
        selector='link[rel=stylesheet][href*="cdn.shopify.com/"], link[rel=stylesheet][href*="/cdn/shop/"], '
        'script[src*="cdn.shopify.com/"], script[src*="/cdn/shop/"]',
        file=((b"we use shopify",), (b"shopify storefront",), (b"preview_theme_id",)),
    ),
    defaults=stock_rules.SHOPIFY_ANY_STORE,
    first_rules=disallow("/admin /cart /checkout /account /search"),
)

WIX = Platform(
    key="wix",
    name="Wix",
    form=Form.PASTED,
    summary="Paste the text into Wix’s Robots.txt Editor.",
    steps=(
        _second_hand("In your site’s dashboard, open SEO Tools > Robots.txt Editor."),
        _second_hand("Replace all that is in the box with the new text, and save."),
    ),
    way_back=(_PASTE_OLD, Instruction("The editor can also reset the file to Wix’s default.")),
    cautions=(Instruction("Each subdomain has a file of its own."),),
    sources=("dev.wix.com, on the robots.txt API", "The last line of Wix’s own file, November 2026"),
    marks=Marks(headers={"x-wix-request-id": ""}, generator="wix.com", file=((b"seo tools", b"robots.txt editor"),)),
    defaults=stock_rules.WIX,
    first_rules=stock_rules.WIX["*"],
)

SQUARESPACE = Platform(
    key="squarespace",
    name="Squarespace",
    form=Form.NONE,
    summary="Squarespace does not let you edit robots.txt, so this draft cannot be published there.",
    steps=(
        _second_hand("Squarespace writes the file itself, and has no editor for it."),
        Instruction("To keep AI crawlers out, open Settings > Crawlers and tick the box that blocks them."),
        _second_hand("That box covers a fixed list of crawlers. You cannot choose among them."),
    ),
    way_back=(Instruction("To let AI crawlers in again, untick the box."),),
    sources=("Squarespace’s help article 360022347072, July 2024",),
    marks=Marks(
        headers={"server": "squarespace"},
        selector='script[src*="assets.squarespace.com/"]',
        file=((b"# squarespace robots txt",),),
    ),
    defaults=stock_rules.SQUARESPACE,
)

WEBFLOW = Platform(
    key="webflow",
    name="Webflow",
    form=Form.PASTED,
    summary="Paste the text into Webflow’s SEO settings, and publish the site.",
    steps=(
        Instruction("In Webflow, open Site settings > SEO > Indexing."),
        Instruction("Replace all that is in the robots.txt box with the new text, and save."),
        Instruction("Publish the site. Until then the old file is served."),
    ),
    way_back=(Instruction("Paste the old text into the same box, save, and publish the site."),),
    cautions=(_unconfirmed("Webflow may add a Sitemap line of its own."),),
    sources=("Webflow’s help article 41954080897683", "Webflow’s API changelog, October 2026"),
    marks=Marks(generator="webflow", selector="html[data-wf-site]"),
)

DRUPAL = Platform(
    key="drupal",
    name="Drupal",
    form=Form.FILE,
    summary="Put the file in Drupal’s web root, and keep Composer from writing over it.",
    steps=(
        Instruction("Open Drupal’s web root, the folder that holds index.php."),
        _PUT_FILE,
        Instruction(
            'If the site is built with Composer, add "[web-root]/robots.txt": false to composer.json, under extra > '
            "drupal-scaffold > file-mapping. Otherwise the next update puts Drupal’s file back."
        ),
    ),
    way_back=(Instruction("Put the old file back, and take that entry out of composer.json if you added it."),),
    sources=("drupal.org’s guide to Composer scaffolding", "Drupal’s own robots.txt, August 2026"),
    marks=Marks(
        headers={"x-generator": "drupal", "x-drupal-cache": ""},
        generator="drupal",
        file=((b"/node/add", b"/filter/tips"),),
    ),
    defaults=stock_rules.DRUPAL,
    first_rules=disallow("/admin/ /search/ /user/login /user/register /user/password"),
)

JOOMLA = Platform(
    key="joomla",
    name="Joomla",
    form=Form.FILE,
    summary="Upload the file to the top folder of your Joomla site.",
    steps=(_UPLOAD, _PUT_FILE),
    way_back=(_OLD_FILE_BACK, Instruction("Joomla’s own rules are in robots.txt.dist, in Joomla’s folder.")),
    cautions=(
        Instruction(
            "If Joomla is in a subfolder, the file still goes at the top of the domain, and its paths must start "
            "with that subfolder."
        ),
    ),
    sources=("Joomla’s robots.txt.dist",),
    marks=Marks(generator="joomla", file=((b"if the joomla site is installed",),)),
    defaults=stock_rules.JOOMLA,
    first_rules=disallow("/administrator/"),
)

MAGENTO = Platform(
    key="magento",
    name="Magento (Adobe Commerce)",
    form=Form.PASTED,
    summary="Paste the text into Magento’s Search Engine Robots setting.",
    steps=(
        Instruction("In the admin, open Content > Design > Configuration, and edit the Global row."),
        Instruction("Under Search Engine Robots, replace the custom instructions with the new text, and save."),
    ),
    way_back=(_PASTE_OLD, Instruction("Reset to Default, beside the box, brings Magento’s own rules back.")),
    cautions=(_FILE_WINS,),
    sources=("Adobe Commerce’s SEO overview",),
    marks=Marks(selector='script[type="text/x-magento-init"]', file=((b"/sendfriend/", b"/pkginfo/"),)),
    defaults=stock_rules.MAGENTO,
    first_rules=disallow("/checkout/ /customer/ /catalogsearch/"),
)

NEXT_JS = Platform(
    key="nextjs",
    name="Next.js",
    form=Form.FILE,
    summary="Add the file to your Next.js project as public/robots.txt, and deploy.",
    steps=(
        Instruction("Save the new file in the project as public/robots.txt."),
        Instruction(
            "Delete app/robots.ts, app/robots.js or app/robots.txt, if there is one. Beside the new file it is "
            "ignored in production, and causes an error in development."
        ),
        Instruction("Build and deploy the site."),
    ),
    way_back=(Instruction("Undo that change in the project, and deploy again."),),
    cautions=(
        Instruction(
            "If robots.ts gives a preview site other rules, keep it and make the change there. Write allow: '/' for "
            "a crawler that may fetch everything: an empty disallow prints nothing, so the next group’s rules apply."
        ),
    ),
    sources=("Experiments on Next.js 16.5.3",),
    marks=Marks(headers={"x-powered-by": "next.js"}, selector='script[src*="/_next/"], script#__NEXT_DATA__'),
)

PLAIN_HOSTING = Platform(
    key="plain",
    name="Plain hosting, or something else",
    form=Form.FILE,
    summary="Upload the file to your site’s top folder. A site builder has its own way instead.",
    steps=(_UPLOAD, _PUT_FILE),
    way_back=(_OLD_FILE_BACK,),
    cautions=(Instruction("If the site is built from a project, change the file there, or the next build undoes it."),),
    sources=("RFC 9309, on where the file lies",),
)

CLOUDFLARE = Platform(
    key="cloudflare",
    name="Cloudflare",
    form=Form.NONE,
    summary="Cloudflare stands in front of a site. If the account is your platform’s, there is nothing to do there.",
    steps=(
        Instruction(
            "Cloudflare keeps a copy of robots.txt. After you publish or go back, open Caching > Configuration > "
            "Custom Purge, and purge the file’s URL."
        ),
        Instruction(
            "Lines between its “Managed content” markers are added by Cloudflare, and no edit of your file changes "
            "them. Their switch is under Security Settings > Bot traffic."
        ),
    ),
    way_back=(),
    sources=("Cloudflare’s documentation",),
)
"""It is a layer on top of any platform, and so is not among `PLATFORMS`."""

PLATFORMS = {
    platform.key: platform
    for platform in (
        *(WORDPRESS, YOAST, RANK_MATH, AIOSEO),
        *(SHOPIFY, WIX, SQUARESPACE, WEBFLOW),
        *(DRUPAL, JOOMLA, MAGENTO, NEXT_JS, PLAIN_HOSTING),
    )
}
