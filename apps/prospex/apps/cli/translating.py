"""The command that starts and updates catalogues, and the check of one."""

from argparse import Namespace
from pathlib import Path

import prospex
from prospex import ProspexError
from prospex.plugin import registry
from prospex.ui import catalogues


def _installed() -> list[Path]:
    """The source of Prospex and of every other plugin."""
    own = sorted(map(Path, prospex.__path__), key=lambda folder: not (folder / "ui").is_dir())
    others = (p for p in registry().plugins.values() if not p.module.startswith("prospex."))
    return [*own, *(file for plugin in others for file in plugin.code_files)]


def catalogue(options: Namespace) -> None:
    """Write each file, and say how much of it is left to translate."""
    template = catalogues.extract(options.source or _installed())
    for path in options.files:
        left = catalogues.untranslated(
            catalogues.update(path, template, prune=options.prune), template
        )
        print(f"{path}: {len(template)} messages, {len(left)} to translate.")


def catalogue_faults(path: Path) -> list[str]:
    """What would stop a catalogue from loading. What it leaves untranslated is only printed."""
    try:
        catalog = catalogues.read(path)
    except ProspexError as error:
        return str(error).splitlines()
    template = catalogues.extract(_installed())
    if left := catalogues.untranslated(catalog, template):
        count = f"{len(left)} of {len(template)}"
        print(f"Warning: it leaves {count} messages untranslated, such as {left[0]!r}.")
    for message in filter(catalogues.is_translated, catalog):
        if template.get(message.id, message.context) is None:
            print(f"Warning: nothing installed says {catalogues.forms(message.id)[0]!r}.")
    return []
