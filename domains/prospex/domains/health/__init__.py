"""Health: diabetes and blood pressure among adults in the United States."""

from pathlib import Path

from prospex.domains.nhanes import survey_pack
from prospex.plugin import DomainPack, hookimpl


@hookimpl
def prospex_domains() -> list[DomainPack]:
    """Give the pack."""
    return [survey_pack("health", Path(__file__).with_name("spec.toml"), youngest=18)]
