"""Runs docs/example.md. `python -m tests.worked_example` rewrites its outputs with today's."""

import html
import io
import re
import shlex
import tempfile
from contextlib import chdir, redirect_stdout
from pathlib import Path

from prospex.apps.cli import main
from tests.running import ROOT

PAGE = ROOT / "docs/example.md"
_BLOCK_OR_QUOTE = re.compile(r"^```(\w+)\n((?s:.*?))^```\n|(?:^>.*\n)+", re.MULTILINE)


def _printed(function, *arguments):
    with redirect_stdout(io.StringIO()) as stream:
        function(*arguments)
    return "".join(f"{line.rstrip()}\n" for line in stream.getvalue().splitlines())


def _summary(review):
    """The review's verdict, as a quotation."""
    verdict = review[review.index("<dl") : review.index("</dl>")]
    lines = [
        f">\n> **{text}**\n>\n" if tag == "dt" else f"> - {text}\n"
        for tag, text in re.findall(r"<(dt|p)>(.*?)</", verdict)
    ]
    return html.unescape("".join(lines)).removeprefix(">\n")


def rerun(folder):
    """The page with the outputs that its own code gives now, and the names that the code made."""
    names, printed = {}, []

    def run(found):
        language, code = found.groups()
        if language is None:
            return _summary(Path("review.html").read_text("utf-8"))
        if language == "python":
            printed.append(_printed(exec, code, names))
        elif language == "text":
            code = printed[-1]
        elif language == "toml":
            with Path(re.match(r"# (\w+\.toml)", code)[1]).open("a") as file:
                file.write(code)
        elif language == "console" and not code.startswith("$ prospex serve"):
            command = code.splitlines()[0]
            code = f"{command}\n{_printed(main, shlex.split(command)[2:])}"
        return f"```{language}\n{code}```\n"

    with chdir(folder):
        return _BLOCK_OR_QUOTE.sub(run, PAGE.read_text("utf-8")), names


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        PAGE.write_text(rerun(folder)[0], "utf-8")
