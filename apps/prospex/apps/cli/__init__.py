"""The command line's grammar. A command is imported when it runs, so that `--help` is instant."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

_CLICKS = (
    "COLUMN=VALUE. A number counts as itself, if the model could be called. "
    "Repeat a column to allow several values; COLUMN!=VALUE rules one out. "
    "@outcome=missed, @outcome=CLASS and @truth=CLASS ask who those cases are"
)
_TRUST = "load model files that can run code, such as pickles"


def _serving(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--port", type=int, help="default: 5006, or any free port if that is taken"
    )
    command.add_argument("--no-browser", action="store_true", help="do not open a browser")


def _asking(command: argparse.ArgumentParser, *, clicks: bool = True) -> None:
    command.add_argument("file", type=Path, metavar="FILE", help="a saved explainer")
    if clicks:
        command.add_argument("clicks", nargs="*", metavar="COLUMN=VALUE", help=_CLICKS)
    command.add_argument("--model", help="which of its models to ask; default: the first")
    command.add_argument(
        "--threshold", type=float, help="flag from this risk or score; default: the model's own"
    )


def _naming_a_table(group: argparse._ArgumentGroup) -> None:
    group.add_argument(
        "--data", type=Path, metavar="TABLE", help="CSV, Excel, Parquet, SPSS, Stata or SAS"
    )
    group.add_argument("--truth", metavar="COLUMN", help="the column of true outcomes")
    group.add_argument("--prediction", metavar="COLUMN", help="the column of recorded predictions")
    group.add_argument(
        "--positive", metavar="CLASS", help="the class that is flagged, and that chances are for"
    )
    group.add_argument(
        "--threshold", type=float, help="the chance or score from which it is flagged"
    )
    group.add_argument(
        "--kind",
        choices=["category", "number", "risk", "score"],
        help="whether predictions are classes, amounts, chances, or scores that only rank",
    )
    group.add_argument("--sheet", help="the sheet of a workbook that has several")
    group.add_argument("--encoding", help="a text file's encoding, if it is not UTF-8")
    group.add_argument("--decimal", choices=[".", ","], metavar="MARK", help="a point or a comma")
    group.add_argument("--date-format", metavar="FORMAT", help="such as %%d/%%m/%%Y")
    group.add_argument(
        "--missing", action="append", metavar="TEXT", help='a text that means "no value"'
    )
    group.add_argument(
        "--category", action="append", metavar="COLUMN", help="a column that is not an amount"
    )
    group.add_argument("--ignore", action="append", metavar="COLUMN", help="a column to leave out")
    group.add_argument(
        "--person",
        type=lambda name: False if name == "false" else name,
        metavar="COLUMN",
        help="the column that tells whose row it is, or false if rows are independent",
    )
    group.add_argument("--weights", metavar="COLUMN", help="the column of sampling weights")


def parser() -> argparse.ArgumentParser:
    """Every command and its options."""
    top = argparse.ArgumentParser(
        prog="prospex", description="See how a tabular model behaves before you rely on it."
    )
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, module: str, summary: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        added.set_defaults(module=f"prospex.apps.cli.{module}")
        return added

    demo = command("demo", "serving", "open the app on the installed domains")
    demo.add_argument("domain", nargs="?", metavar="DOMAIN", help="open this one; default: health")
    _serving(demo)

    build = command("build", "building", "build an explainer and save it")
    build.add_argument("spec", nargs="?", metavar="SPEC", help="a TOML spec, or a domain's name")
    build.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="FILE",
        help="the .prospex file to write",
    )
    build.add_argument("--task", help="which of the spec's tasks; default: the first")
    build.add_argument("--trust", action="store_true", help=_TRUST)
    direct = build.add_argument_group("without a spec")
    _naming_a_table(direct)
    direct.add_argument("--model", metavar="FILE", help="a model file, folder or server's URL")
    direct.add_argument(
        "--input",
        action="append",
        metavar="COLUMN",
        help="a column to send the model; repeat it, in order",
    )
    direct.add_argument(
        "--class",
        action="append",
        dest="classes",
        metavar="NAME",
        help="the name of the model's class 0; repeat it for 1, 2 and so on",
    )
    direct.add_argument(
        "--effort", choices=["quick", "normal", "thorough"], help="how long to spend on fidelity"
    )

    direct.add_argument(
        "--states-from",
        type=Path,
        metavar="FILE",
        help="an earlier explainer, whose states are kept",
    )

    query = command("query", "asking", "ask a saved explainer about cases like this")
    _asking(query)
    query.add_argument("--json", action="store_true", help="print the whole answer as JSON")

    serve = command("serve", "serving", "serve explainers in the app")
    serve.add_argument(
        "targets",
        nargs="+",
        metavar="FILE_SPEC_OR_DOMAIN",
        help="any number of these, or one site file",
    )
    serve.add_argument("--host", help="the address to listen on; default: 127.0.0.1")
    serve.add_argument("--trust", action="store_true", help=_TRUST)
    _serving(serve)

    report = command("report", "asking", "write an answer as a printable page")
    _asking(report)
    review = command("review", "asking", "write a model's review for sign-off, as a printable page")
    _asking(review, clicks=False)
    for writing in (report, review):
        writing.add_argument(
            "-o",
            "--output",
            type=Path,
            required=True,
            metavar="PAGE.html",
            help="the page to write",
        )
        writing.add_argument(
            "--language", default="en", help="en, fr, es or ar, or a catalogue such as de.po"
        )

    check = command(
        "check", "checking", "list every fault in a spec, site file, domain or catalogue"
    )
    check.add_argument(
        "target", metavar="SPEC_OR_DOMAIN", help="a TOML or PO file, or a domain's name"
    )
    check.add_argument("--trust", action="store_true", help=_TRUST)

    new = command("new-domain", "building", "write a domain pack, as a package in a new folder")
    new.add_argument("name", metavar="NAME", help="in small letters")
    _naming_a_table(new.add_argument_group("from a table of yours"))

    catalogue = command("catalogue", "translating", "start or update a language's catalogue")
    catalogue.add_argument(
        "files", nargs="+", type=Path, metavar="LANGUAGE.po", help="such as de.po or pt_BR.po"
    )
    catalogue.add_argument(
        "--source",
        action="append",
        type=Path,
        metavar="FOLDER",
        help="take the messages of this code only; default: Prospex and every installed plugin",
    )
    catalogue.add_argument(
        "--prune", action="store_true", help="drop the translations of messages that are gone"
    )

    command("password", "setting_up", "hash a password for a site file")
    command("secret", "setting_up", "print a new random secret, for cookies or as a token")
    sign_out = command("sign-out", "signing_out", "end all of a user's sign-ins on this machine")
    sign_out.add_argument("name", metavar="NAME", help="as it stands in the log")
    schema = command("schema", "setting_up", "print the JSON Schema of a site file or a spec")
    schema.add_argument("kind", choices=["site", "spec"], help="which kind of file")
    command("plugins", "checking", "list the installed plugins")
    return top


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command. A user's mistake is printed without a traceback."""
    grammar = parser()
    arguments = sys.argv[1:] if arguments is None else arguments
    options, rest = grammar.parse_known_args(arguments or ["--help"])
    if rest and (not hasattr(options, "clicks") or any(word.startswith("-") for word in rest)):
        grammar.error(f"unrecognized arguments: {' '.join(rest)}")
    if rest:  # clicks that came after an option
        options.clicks += rest

    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal may lack some label's letters
        sys.stdout.reconfigure(errors="replace")

    import logging

    from prospex import ProspexError

    logging.basicConfig(format="prospex: %(message)s")
    try:
        return (
            getattr(import_module(options.module), options.command.replace("-", "_"))(options) or 0
        )
    except ProspexError as error:
        print(f"prospex: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
