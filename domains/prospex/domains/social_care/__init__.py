"""Social care: need for help, and depression, among US adults of 40 and over."""

from pathlib import Path

from prospex.domains.nhanes import survey_pack
from prospex.plugin import DomainPack, hookimpl


@hookimpl
def prospex_domains() -> list[DomainPack]:
    """Give the pack."""
    return [survey_pack("social_care", Path(__file__).with_name("spec.toml"), youngest=40)]
