import pytest

from tests.engine.checks.helpers import codes_of, lines_with
from tests.engine.helpers import STAR


@pytest.mark.parametrize(
    "value", ["/#!/settings", "/#/admin", "/*#", "/*#*", "/page#top", "/c#/", "#!/a", "/a#b # old", "/#!/a b"]
)
def test_a_hash_in_a_path_cuts_the_rule(value):
    assert lines_with("comment-cuts-rule", f"{STAR}Disallow: {value}") == [2]


@pytest.mark.parametrize(
    "value", ["/a # old", "/a #old", "/a\t#/b", "/a/# old stuff", "/a/#old stuff", "/a$#old", "# nothing", "/c%23/"]
)
def test_a_comment_after_a_rule_is_no_fault(value):
    assert codes_of(f"{STAR}Disallow: {value}") == []
