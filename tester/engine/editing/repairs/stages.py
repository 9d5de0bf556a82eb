"""What to do about each kind of finding. No patch is confirmed here."""

from tester.engine.editing.repairs import agents, consequences, groups, paths, records, sitemaps, text
from tester.engine.editing.repairs.patch import Patcher, each_record

# The findings of one stage are repaired together, and only once the earlier stages have nothing left to repair:
# until a misspelt User-agent line is corrected, for example, it is not known which group its rules are in.
STAGES: tuple[dict[str, Patcher], ...] = (
    {
        "not-utf8": text.reencode,
        "byte-order-mark": text.remove_byte_order_mark,
        "invisible-character": text.remove_invisible_characters,
        "lookalike-character": each_record(text.replace_lookalikes),
        "several-records": each_record(text.split_records),
        "template-left-in": text.remove_template,
        "missing-colon": each_record(records.correct_field),
        "misspelt-field": each_record(records.correct_field),
        "unknown-field": each_record(records.correct_unknown_field),
        "unreadable-line": each_record(records.make_readable),
        "rule-in-html-comment": each_record(records.hide_rule),
        "noindex-rule": each_record(records.comment_out_noindex),
        "crawl-delay": each_record(records.correct_delay),
        "sitemap-not-absolute": each_record(sitemaps.complete_sitemap),
        "sitemap-not-public": each_record(sitemaps.move_sitemap),
        "comment-cuts-rule": each_record(paths.correct_cut_rule),
        "route-placeholder": each_record(paths.replace_placeholders),
        "regex-syntax": each_record(paths.translate_regex),
        "path-never-matches": each_record(paths.make_matchable),
        "dollar-inside": each_record(paths.end_at_dollar),
        "unescaped-character": each_record(paths.escape_fully),
        "lower-case-escape": each_record(paths.escape_fully),
        "needless-escape": each_record(paths.add_plain_spelling),
        "parameter-rule-gap": each_record(paths.add_later_parameter),
        "agent-name-cut": agents.write_bare_names,
        "agent-name-unknown": each_record(agents.correct_name),
    },
    {
        "rule-outside-group": groups.add_star_line,
        "joined-groups": groups.part_groups,
    },
    {
        "blocks-assets": each_record(consequences.allow_assets),
        "blocks-images": consequences.allow_favicon,
        "sitemap-blocked": each_record(consequences.allow_sitemap),
        "rule-decides-for-some": each_record(consequences.remove_disputed_rule),
        "rule-never-decides": each_record(consequences.remove_dead_rule),
    },
)
PATCHERS = {code: patcher for stage in STAGES for code, patcher in stage.items()}
