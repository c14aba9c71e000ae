"""What the commands share."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from prospex import ProspexError

if TYPE_CHECKING:
    from prospex.plugin import Progress


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar in a terminal. A log, which cannot redraw one, gets a line for each step."""
    from tqdm import tqdm

    look = "{percentage:3.0f}% |{bar:25}| {desc}"
    logged: set[str] = set()
    with tqdm(total=100, bar_format=look, leave=False, disable=not sys.stderr.isatty()) as bar:

        def report(step: str, done: float) -> None:
            if bar.disable and step not in logged:
                logged.add(step)
                print(step, file=sys.stderr)
            bar.n = round(100 * done)
            bar.set_description_str(step)

        yield report


def refuse_to_overwrite(output: Path, inputs: list[Any]) -> None:
    if any(path and Path(path).resolve() == output.resolve() for path in inputs):
        raise ProspexError(f"{output} is an input. Choose another name for the output.")
