"""The settings of a whole site: its look, and the explainers that it offers."""

from pydantic import Field

from prospex.spec import Settings


class Site(Settings):
    """What a server shows."""

    title: str = Field(default="Prospex", description="The site's name.")
    headline: str = Field(
        default="See how a model behaves before you rely on it",
        description="The home page's heading.",
    )
    introduction: str = Field(
        default="Choose a model, click the few things you know about a case, and see what it is "
        "likely to say, how sure that is, and how it compares with the truth.",
        description="The home page's first paragraph.",
    )
    footer: str = Field(default="", description="A line at the foot of every page.")
    colour: str = Field(
        default="#17548c", pattern="^#[0-9a-fA-F]{6}$", description="The accent colour."
    )
