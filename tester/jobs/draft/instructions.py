"""How to publish one draft on its site's platform, and how to go back."""

from msgspec import Struct

from tester.engine.checks.injected import own_part
from tester.engine.notices import Notice, notice
from tester.engine.platforms.damage import damage_by
from tester.engine.platforms.guess import Guess
from tester.engine.platforms.platform import Platform
from tester.engine.platforms.recognition import platform_of
from tester.engine.platforms.shopify import liquid_template
from tester.engine.platforms.table import PLATFORMS
from tester.jobs.draft.evidence import Draft
from tester.jobs.files import parsed


class Instructions(Struct, frozen=True):
    guess: Guess
    damage: list[Notice]
    """What the platform's own editor would do to this draft."""
    template: str = ""
    """A saved draft as robots.txt.liquid, where the platform takes that."""
    old_file: bytes | None = None
    """The owner's part of the live file, if we read it. It is empty where there was none."""

    @property
    def platform(self) -> Platform:
        return platform_of(self.guess)

    @property
    def route(self) -> Platform:
        """Whose steps to follow. A plugin that would damage the file is bypassed."""
        return PLATFORMS[self.platform.runs_on] if self.damage else self.platform

    @property
    def notices(self) -> list[Notice]:
        return self.damage if self.platform.can_be_edited else [notice("file-not-editable", name=self.platform.name)]


def instructions_for(draft: Draft) -> Instructions:
    guess = draft.guess
    platform = platform_of(guess)
    damage = damage_by(platform, draft.robots, draft.replaced)
    if draft.round:
        return Instructions(guess, damage)
    template = _template(draft) if platform.takes_template else ""
    return Instructions(guess, damage, template, own_part(draft.replaced) if draft.served else None)


def file_to_publish(draft: Draft) -> tuple[str, str | bytes]:
    """Return the name and the content that the site's platform takes. A CDN adds its own lines again."""
    platform = platform_of(draft.guess)
    return platform.file_name, _template(draft) if platform.takes_template else own_part(draft.robots)


def _template(draft: Draft) -> str:
    return liquid_template(parsed(own_part(draft.robots)), draft.replaced, draft.site)
