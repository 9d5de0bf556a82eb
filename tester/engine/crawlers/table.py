"""The known crawlers. A fact with only one second-hand source is entered as unknown."""

from datetime import date
from functools import partial

from tester.engine.crawlers.crawler import ANY, Claim, Crawler, Purpose
from tester.engine.readings import BING, COMMON_CRAWL, GOOGLE, YANDEX

LAST_REVIEWED = date(2027, 1, 2)

YES, NO, NOT_ALWAYS = Claim.YES, Claim.NO, Claim.NOT_ALWAYS
SEARCH, TRAINING, AI_SEARCH = Purpose.SEARCH, Purpose.AI_TRAINING, Purpose.AI_SEARCH
USER, ADS, SEO, PREVIEWS = Purpose.USER_TRIGGERED, Purpose.ADS, Purpose.SEO, Purpose.PREVIEWS
AS_GOOGLEBOT = ("Googlebot", ANY)
FALLBACK_UNSTATED = "Its operator does not say which group it follows when it has none of its own. This assumes *."
NO_AI_ANSWERS = "can take the site out of AI search answers and their links"
NO_FETCH_ON_REQUEST = "can keep assistants from opening a page that someone asks them about"
NO_AD_CHECKS = "stops the checks of your ads’ landing pages, so ads that you run may be refused or shown less"
NO_OWN_AUDITS = "also stops audits of this site that you run yourself"
NO_PREVIEWS = "can leave shared links without a title or a picture"

google = partial(
    Crawler,
    operator="Google",
    source="https://developers.google.com/crawling/docs/crawlers-fetchers/google-common-crawlers",
    obeys=YES,
    crawl_delay=NO,
    reading=GOOGLE,
)
google_special = partial(
    google,
    source="https://developers.google.com/search/docs/crawling-indexing/google-special-case-crawlers",
    fallbacks=(),
)
google_fetcher = partial(
    google,
    source="https://developers.google.com/crawling/docs/crawlers-fetchers/google-user-triggered-fetchers",
    purpose=USER,
    obeys=NO,
    note="Google says that its user-triggered fetchers generally ignore robots.txt.",
)
apple = partial(Crawler, operator="Apple", source="https://support.apple.com/en-us/119829", obeys=YES)
yandex = partial(
    Crawler,
    operator="Yandex",
    source="https://yandex.com/support/webmaster/en/robot-workings/user-agent",
    crawl_delay=NO,
    reading=YANDEX,
    when_unreachable="Yandex is reported to treat the whole site as open when the file cannot be read.",
)
openai = partial(Crawler, operator="OpenAI", source="https://developers.openai.com/api/docs/bots")
anthropic = partial(
    Crawler, operator="Anthropic", source="https://support.claude.com/en/articles/8896518", obeys=YES, crawl_delay=YES
)
perplexity = partial(Crawler, operator="Perplexity", source="https://docs.perplexity.ai/guides/bots", second_hand=True)
amazon = partial(
    Crawler,
    operator="Amazon",
    source="https://developer.amazon.com/amazonbot",
    crawl_delay=NO,
    when_unreachable="Amazon says that it then uses a copy up to 30 days old, or else crawls as if there were no file.",
)
meta = partial(
    Crawler,
    operator="Meta",
    source="https://developers.facebook.com/docs/sharing/webmasters/web-crawlers/",
    second_hand=True,
)
mistral = partial(Crawler, operator="Mistral", source="https://docs.mistral.ai/robots", second_hand=True)
kimi = partial(Crawler, operator="Moonshot AI", source="https://www.kimi.com/policies/kimi-crawlers", obeys=YES)
ai2 = partial(Crawler, operator="Ai2", purpose=TRAINING, source="https://allenai.org/crawler", second_hand=True)
listed_for_training = partial(
    Crawler, purpose=TRAINING, source="https://github.com/ai-robots-txt/ai.robots.txt", second_hand=True
)
slack = partial(
    Crawler, operator="Slack", purpose=PREVIEWS, source="https://api.slack.com/robots", obeys=NO, second_hand=True
)
ahrefs = partial(Crawler, operator="Ahrefs", purpose=SEO, source="https://ahrefs.com/robot", crawl_delay=YES)
moz = partial(
    Crawler,
    operator="Moz",
    purpose=SEO,
    source="https://moz.com/help/guides/moz-procedures/what-is-rogerbot",
    obeys=YES,
)

CRAWLERS = (
    google("Googlebot", purpose=SEARCH, does="Google Search"),
    google("Googlebot-Image", purpose=SEARCH, does="Image search and favicons", fallbacks=AS_GOOGLEBOT),
    google("Googlebot-Video", purpose=SEARCH, does="Video search", fallbacks=AS_GOOGLEBOT),
    google(
        "Googlebot-News",
        purpose=SEARCH,
        does="Google News",
        fallbacks=AS_GOOGLEBOT,
        control_only=True,
        note="The requests themselves carry Googlebot’s name.",
    ),
    google_special(
        "Storebot-Google",
        purpose=SEARCH,
        does="Shopping search, and checks of carts and checkouts",
        fallbacks=(ANY,),
        obeys=NOT_ALWAYS,
        note="It has been a special-case crawler since 4 December 2026.",
        doubt="Google’s other special-case crawlers skip the * group. This assumes that it still follows *.",
    ),
    Crawler(
        "bingbot",
        "Microsoft",
        SEARCH,
        "Bing",
        "https://blogs.bing.com/webmaster/June-2010/Bing-crawler-bingbot-on-the-horizon",
        fallbacks=("msnbot", ANY),
        obeys=YES,
        crawl_delay=YES,
        crawl_delay_note="Bing is reported to take a Crawl-delay of 1 to 20 seconds, also from the * group.",
        doubt="Bing said in 2010 that bingbot follows rules for msnbot. Whether it still does is not known.",
        doubtful_fallback="msnbot",
        reading=BING,
    ),
    apple(
        "Applebot",
        purpose=SEARCH,
        does="Apple’s search; its data also feeds Apple’s AI",
        fallbacks=AS_GOOGLEBOT,
        crawl_delay=NO,
    ),
    yandex("YandexBot", purpose=SEARCH, does="Yandex Search", fallbacks=("Yandex", ANY), obeys=YES),
    yandex(
        "YandexImages",
        purpose=SEARCH,
        does="Image search",
        fallbacks=("Yandex", ANY),
        doubt="This follows Yandex’s general rule for its robots, which is not confirmed for this one.",
    ),
    Crawler(
        "Baiduspider",
        "Baidu",
        SEARCH,
        "Baidu",
        "https://www.baidu.com/search/robots_english.html",
        obeys=YES,
        may_take_first_match=True,
    ),
    Crawler(
        "DuckDuckBot",
        "DuckDuckGo",
        SEARCH,
        "DuckDuckGo",
        "https://github.com/duckduckgo/duckduckgo-help-pages/blob/0869bf47acf5c39589ebc41748637fbae4bb08cd/_docs/results/duckduckbot.md",
        obeys=YES,
    ),
    Crawler(
        "SeznamBot",
        "Seznam",
        SEARCH,
        "Seznam",
        "https://o-seznam.cz/napoveda/vyhledavani/en/crawling-control/",
        obeys=YES,
    ),
    Crawler(
        "Yeti",
        "Naver",
        SEARCH,
        "Naver",
        "https://searchadvisor.naver.com/guide/seo-basic-robots",
        obeys=YES,
        second_hand=True,
    ),
    Crawler(
        "PetalBot",
        "Huawei",
        SEARCH,
        "Petal Search and its AI answers",
        "https://webmaster.petalsearch.com/site/petalbot",
        obeys=YES,
        second_hand=True,
    ),
    openai("GPTBot", purpose=TRAINING, does="Collects training data", obeys=YES),
    anthropic(
        "ClaudeBot",
        purpose=TRAINING,
        does="Collects training data",
        note="Anthropic also recognises the __usage_ai-training token, though rules that name ClaudeBot come first.",
    ),
    google(
        "Google-Extended",
        purpose=TRAINING,
        does="Gemini training and grounding",
        control_only=True,
        note="It has no effect on Google Search.",
        cost="also takes the site out of the answers of Gemini’s apps and Vertex AI. Google Search is not affected",
    ),
    apple(
        "Applebot-Extended",
        purpose=TRAINING,
        does="Training on what Applebot has fetched",
        control_only=True,
        doubt=FALLBACK_UNSTATED,
    ),
    meta("meta-externalagent", purpose=TRAINING, does="Collects training data", obeys=YES),
    amazon(
        "Amazonbot",
        purpose=TRAINING,
        does="Amazon’s products and AI training",
        obeys=YES,
        cost="also keeps the site from Amazon’s other uses of it, which go beyond training",
    ),
    mistral("MistralAI-Training", purpose=TRAINING, does="Collects training data"),
    Crawler(
        "CCBot",
        "Common Crawl",
        TRAINING,
        "An open archive that others train on",
        "https://commoncrawl.org/faq",
        obeys=YES,
        crawl_delay=YES,
        second_hand=True,
        reading=COMMON_CRAWL,
        cost="also keeps new pages out of Common Crawl’s open archive, which researchers use",
    ),
    Crawler(
        "Bytespider",
        "ByteDance",
        TRAINING,
        "Collects training data",
        "https://github.com/ai-robots-txt/ai.robots.txt",
        second_hand=True,
        note="ByteDance publishes no page about it that we could find, and it is widely reported to ignore robots.txt.",
        doubt=FALLBACK_UNSTATED,
    ),
    ai2("AI2Bot", does="Listed by a third party as collecting training data"),
    ai2("Ai2Bot-Dolma", does="Listed by a third party as collecting training data"),
    listed_for_training("Diffbot", "Diffbot", does="Extracts data from pages, also for training"),
    listed_for_training("omgili", "Webz.io", does="Collects data that is sold, also for training"),
    listed_for_training("cohere-ai", "Cohere", does="Listed by Cloudflare for training, and by others as an assistant"),
    listed_for_training("Cotoyogi", "ROIS", does="Collects Japanese training data"),
    listed_for_training("ICC-Crawler", "NICT", does="Collects data for AI research and for other companies"),
    kimi("KimiBot", purpose=TRAINING, does="Collects training data"),
    Crawler(
        "__usage_ai-training",
        "Several operators",
        TRAINING,
        "A shared way to state a preference about AI training",
        "https://datatracker.ietf.org/doc/draft-kelley-aipref-training-preference-signal/",
        fallbacks=(),
        control_only=True,
        states_preference=True,
        second_hand=True,
        note="The token is a draft, not a standard. Anthropic began to recognise it on 30 October 2026, gradually; "
        "Google, Microsoft and OpenAI are reported to plan the same.",
    ),
    openai(
        "OAI-SearchBot",
        purpose=AI_SEARCH,
        does="Search in ChatGPT",
        obeys=YES,
        note="A change to the file takes about 24 hours to count.",
        cost=NO_AI_ANSWERS,
    ),
    anthropic("Claude-SearchBot", purpose=AI_SEARCH, does="Search in Claude", cost=NO_AI_ANSWERS),
    perplexity("PerplexityBot", purpose=AI_SEARCH, does="Perplexity’s search index", obeys=YES, cost=NO_AI_ANSWERS),
    amazon(
        "Amzn-SearchBot",
        purpose=AI_SEARCH,
        does="Search in Alexa",
        obeys=YES,
        doubt="Without a group of its own it follows the rules for “other search bots”. "
        "Amazon does not say which, so this assumes *.",
        cost=NO_AI_ANSWERS,
    ),
    meta("meta-webindexer", purpose=AI_SEARCH, does="Search in Meta AI", obeys=YES, cost=NO_AI_ANSWERS),
    Crawler(
        "DuckAssistBot",
        "DuckDuckGo",
        AI_SEARCH,
        "AI answers, without training",
        "https://duckduckgo.com/duckduckgo-help-pages/results/duckassistbot/",
        obeys=YES,
        note="A change to the file takes 72 hours to count.",
        cost=NO_AI_ANSWERS,
    ),
    kimi("Kimi-SearchBot", purpose=AI_SEARCH, does="Search in Kimi", cost=NO_AI_ANSWERS),
    mistral("MistralAI-Index", purpose=AI_SEARCH, does="Mistral’s search index", cost=NO_AI_ANSWERS),
    yandex(
        "YandexAdditionalBot",
        purpose=AI_SEARCH,
        does="Yandex’s AI answers",
        source="https://yandex.com/support/webmaster/en/yandex-ai",
        fallbacks=("Yandex", ANY),
        obeys=YES,
        doubt="This assumes Yandex’s general rule of Yandex and then *, though one report says that it skips *.",
        control_only=True,
        note="Its answers use pages that are indexed already, and a change takes 2 to 14 days to count.",
        cost=NO_AI_ANSWERS,
    ),
    yandex(
        "YandexAdditional",
        purpose=AI_SEARCH,
        does="Yandex’s AI answers",
        source="https://yandex.ru/support/webmaster/robot-workings/check-yandex-robots.html?lang=en",
        obeys=YES,
        second_hand=True,
        control_only=True,
        fallbacks=("Yandex", ANY),
        doubt="This assumes Yandex’s general rule of Yandex and then *, though one report says that it skips *.",
        cost=NO_AI_ANSWERS,
    ),
    openai(
        "ChatGPT-User",
        purpose=USER,
        does="Fetches a page for a ChatGPT user",
        obeys=NOT_ALWAYS,
        cost=NO_FETCH_ON_REQUEST,
    ),
    anthropic("Claude-User", purpose=USER, does="Fetches a page for a Claude user", cost=NO_FETCH_ON_REQUEST),
    perplexity("Perplexity-User", purpose=USER, does="Fetches a page for a Perplexity user", obeys=NOT_ALWAYS),
    amazon("Amzn-User", purpose=USER, does="Fetches a page for an Amazon user", obeys=NOT_ALWAYS),
    meta("meta-externalfetcher", purpose=USER, does="Fetches a page for a Meta AI user", obeys=NOT_ALWAYS),
    mistral("MistralAI-User", purpose=USER, does="Fetches a page for a Mistral user", cost=NO_FETCH_ON_REQUEST),
    kimi("Kimi-User", purpose=USER, does="Fetches a page for a Kimi user", obeys=NOT_ALWAYS),
    google_fetcher("Google-Agent", does="Browses for a user of one of Google’s agents", second_hand=True),
    google_fetcher("Google-GeminiNotebook", does="Fetches a source that a user adds to Gemini Notebook"),
    google_fetcher("FeedFetcher-Google", does="Fetches feeds for Google News and WebSub"),
    google_fetcher("APIs-Google", does="Push notifications", fallbacks=(), second_hand=True),
    google_fetcher("Google-CWS", does="Fetches the URLs in a Chrome Web Store listing"),
    google_fetcher("GoogleMessages", does="Previews in Google Messages", second_hand=True),
    google_fetcher("Google-Pinpoint", does="Fetches a source for a Pinpoint user", second_hand=True),
    google_fetcher("GoogleProducer", does="Fetches feeds for Publisher Center", second_hand=True),
    google_fetcher("Google-Read-Aloud", does="Reads a page aloud for a user", second_hand=True),
    google_fetcher(
        "pageburst", does="Reported among the fetchers that Google added in November 2026", second_hand=True
    ),
    google_special("AdsBot-Google", purpose=ADS, does="Checks the landing pages of ads", cost=NO_AD_CHECKS),
    google_special(
        "AdsBot-Google-Mobile", purpose=ADS, does="Checks the landing pages of mobile ads", cost=NO_AD_CHECKS
    ),
    google_special(
        "Mediapartners-Google",
        purpose=ADS,
        does="AdSense and Ad Manager",
        second_hand=True,
        cost="keeps AdSense and Ad Manager from reading your pages, which can cost you ad income",
    ),
    Crawler(
        "adidxbot",
        "Microsoft",
        ADS,
        "Microsoft’s ads",
        "https://www.bing.com/webmasters/help/which-crawlers-does-bing-use-8c184ec0",
        fallbacks=(),
        note="Bing’s tester is reported to give it only its own groups: neither * nor bingbot’s.",
        reading=BING,
        cost=NO_AD_CHECKS,
    ),
    openai("OAI-AdsBot", purpose=ADS, does="OpenAI’s ads", doubt=FALLBACK_UNSTATED),
    meta("meta-externalads", purpose=ADS, does="Meta’s ads"),
    ahrefs("AhrefsBot", does="Link index", obeys=YES),
    ahrefs(
        "AhrefsSiteAudit",
        does="Site audits",
        obeys=YES,
        note="A verified owner can tell it to ignore robots.txt.",
        cost=NO_OWN_AUDITS,
    ),
    Crawler("SemrushBot", "Semrush", SEO, "SEO data", "https://www.semrush.com/bot/", obeys=YES, second_hand=True),
    Crawler(
        "MJ12bot",
        "Majestic",
        SEO,
        "Link index",
        "https://mj12bot.com",
        obeys=YES,
        crawl_delay=YES,
        when_unreachable="An old page of Majestic’s says that it takes an unreadable file as permission.",
    ),
    moz("dotbot", does="Link index"),
    moz("rogerbot", does="Site audits", cost=NO_OWN_AUDITS),
    Crawler(
        "Screaming Frog SEO Spider",
        "Screaming Frog",
        SEO,
        "Site audits",
        "https://www.screamingfrog.co.uk/guides/robots-txt/",
        fallbacks=AS_GOOGLEBOT,
        obeys=YES,
        note="Whoever runs it can tell it to ignore robots.txt.",
        cost=NO_OWN_AUDITS,
    ),
    meta(
        "facebookexternalhit",
        purpose=PREVIEWS,
        does="Previews in Meta’s apps",
        obeys=NOT_ALWAYS,
        second_hand=False,
        note="Meta says that it may skip robots.txt during security checks.",
        cost=NO_PREVIEWS,
    ),
    Crawler(
        "Twitterbot",
        "X",
        PREVIEWS,
        "Cards on X",
        "https://www.webmasterworld.com/search_engine_spiders/4475928.htm",
        obeys=YES,
        second_hand=True,
        cost=NO_PREVIEWS,
    ),
    Crawler(
        "LinkedInBot",
        "LinkedIn",
        PREVIEWS,
        "Previews on LinkedIn",
        "https://darkvisitors.com/agents/linkedinbot",
        second_hand=True,
        cost=NO_PREVIEWS,
    ),
    slack("Slackbot-LinkExpanding", does="Previews in Slack"),
    slack("Slackbot", does="Slack’s other requests"),
    Crawler(
        "Pinterestbot",
        "Pinterest",
        PREVIEWS,
        "Pins and their previews",
        "https://help.pinterest.com/en/business/article/pinterest-crawler",
        obeys=YES,
        cost=NO_PREVIEWS,
    ),
    # An owner needs a search engine's own checks whatever else is blocked, so they belong to no purpose.
    google(
        "Google-InspectionTool",
        does="URL Inspection and Rich Results Test",
        inspects=True,
        fallbacks=AS_GOOGLEBOT,
        cost="stops Search Console’s live URL test and the Rich Results Test on this site",
    ),
    google_fetcher(
        "Google-Site-Verification", purpose=Purpose.OTHER, does="Checks who owns a site, for Search Console"
    ),
    google("GoogleOther", does="Research crawls"),
    google("GoogleOther-Image", does="Research crawls of images", fallbacks=("GoogleOther", ANY)),
    google("GoogleOther-Video", does="Research crawls of video", fallbacks=("GoogleOther", ANY)),
    google("Google-CloudVertexBot", does="Crawls that an owner orders for Vertex AI agents", fallbacks=AS_GOOGLEBOT),
    yandex(
        "YandexMobileBot",
        does="Checks whether pages suit phones",
        source="https://yandex.ru/support/webmaster/robot-workings/check-yandex-robots.html?lang=en",
        fallbacks=(),
        obeys=YES,
        doubt="Yandex names it as a robot that may skip the * group. This assumes that it does.",
    ),
)
