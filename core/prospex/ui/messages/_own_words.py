"""The words of a spec or a site, in the language in force."""

from collections.abc import Mapping

from prospex._query.description import Description
from prospex._query.wording import keys_of, reworded
from prospex.ui.messages._direction import isolated, plain
from prospex.ui.messages._gettext import N_, _
from prospex.ui.messages._language import language
from prospex.ui.messages._phrases import Phrases
from prospex.ui.messages._server import SITE_DEFAULTS

Table = Mapping[str, Mapping[str, str]]

# What an explainer has where its spec says nothing.
_DEFAULTS = Phrases(noun=N_("cases"), outcome=N_("Prediction"), model=N_("Model"))


def _given(text: str, column: str, translations: Table) -> str | None:
    """A site's come before a spec's, and "pt-BR" before "pt"."""
    current = language()
    for table in (current.words, translations):
        for key in keys_of(text, column):
            for code in (current.code, current.code.partition("-")[0]):
                if code in table.get(key, ()):
                    return table[key][code]
    return None


def own_words(text: str, translations: Table | None = None) -> str:
    """A site's or a spec's own text, translated if the site or `translations` does so.

    Parameters
    ----------
    text : str
    translations : mapping, optional
        As a spec's.

    Returns
    -------
    str

    Examples
    --------
    >>> from prospex.ui import messages
    >>> with messages.translated("fr"):
    ...     messages.own_words("Loans", {"Loans": {"fr": "Prêts"}})
    'Prêts'
    """
    return isolated(_given(text, "", translations or {}) or text)


def site_words(text: str) -> str:
    """As `own_words`, for a setting of a site whose default is Prospex's own English.

    Parameters
    ----------
    text : str

    Returns
    -------
    str

    Examples
    --------
    >>> from prospex.ui import messages
    >>> with messages.translated("fr"):
    ...     messages.site_words("your organisation")
    'votre organisation'
    """
    return own_words(text) if _given(text, "", {}) else SITE_DEFAULTS.translate(text, isolated)


def view_title(title: str) -> str:
    """A view's title, which was made before any visitor's language was known.

    Parameters
    ----------
    title : str

    Returns
    -------
    str

    Examples
    --------
    >>> from prospex.ui.messages import view_title
    >>> view_title("About")
    'About'
    """
    return own_words(title and language().translations.gettext(title))


def is_unnamed(label: str) -> bool:
    """Whether a model's label is only the one that it gets without a name.

    Parameters
    ----------
    label : str

    Returns
    -------
    bool

    Examples
    --------
    >>> from prospex import testing, ui
    >>> ui.messages.is_unnamed(testing.example_explainer("risk").card.label)
    True
    """
    return plain(label) in ("Model", _("Model"))


def translated_description(about: Description) -> Description:
    """For `Explainer.translated`."""

    def say(text: str, column: str) -> str:
        given = _given(text, column, about.translations)
        return isolated(given) if given else _DEFAULTS.translate(text, isolated)

    def say_state(text: str, column: str) -> str:  # `state_label` does the rest
        return _given(text, column, about.translations) or text

    return reworded(about, say, say_state)
