"""Every public name says what it takes and gives, with an example that runs."""

import doctest
import inspect
import re
from functools import cached_property
from importlib import import_module

import pytest
from pydantic import BaseModel

import prospex

PUBLIC = ["", ".plugin", ".spec", ".testing"]
PUBLIC += [".ui.axes", ".ui.downloads", ".ui.messages", ".ui.styles"]


def is_ours(found):
    return getattr(found, "__module__", "").startswith("prospex")


def public_names():
    """Functions and classes, and the methods and properties of those classes."""
    names = {}
    for module in (import_module(f"prospex{suffix}") for suffix in PUBLIC):
        for name in getattr(module, "__all__", None) or vars(module):
            found = getattr(module, name)
            if name.startswith("_") or not is_ours(found) or found in names.values():
                continue
            names[f"{module.__name__}.{name}"] = found
            for member, inner in members(found).items():
                function = getattr(inner, "__func__", inner)
                if not member.startswith(("_", "model_")) and is_documented_here(function):
                    names[f"{module.__name__}.{name}.{member}"] = function
    return names


def members(found):
    """An explainer's and a visit's are in their parts."""
    has_parts = found in (prospex.Explainer, prospex.Visit)
    parts = found.__mro__[:-1] if has_parts else [found] * inspect.isclass(found)
    return {name: member for part in parts for name, member in vars(part).items()}


def is_documented_here(member):
    if inspect.isfunction(member):
        return is_ours(member) and member.__name__ != "<lambda>"
    return isinstance(member, property | cached_property)


NAMES = public_names()


def section(text, title):
    found = re.search(rf"^{title}\n-+\n(.*?)(?=^\w[\w ]*\n-{{3,}}\n|\Z)", text, re.M | re.S)
    return found[1] if found else ""


def parameters(found):
    """A pydantic model describes its fields one by one, and an error takes only its message."""
    if inspect.isclass(found) and issubclass(found, BaseModel | Exception):
        return []
    return [name for name in inspect.signature(found).parameters if name not in ("self", "cls")]


@pytest.mark.parametrize("name", NAMES)
def test_it_is_documented_and_its_example_runs(name, tmp_path, monkeypatch):
    found, text = NAMES[name], inspect.cleandoc(NAMES[name].__doc__ or "") + "\n"
    assert text.strip()
    if not callable(found):  # a property
        return
    # Users are handed some classes, such as `Answer`, and never make one.
    is_handed_out = inspect.isclass(found) and section(text, "Attributes")
    described = section(text, "Parameters")
    for parameter in [] if is_handed_out else parameters(found):
        assert re.search(rf"^(\*?\*?\w+, )*\*?\*?{parameter}\b", described, re.M), parameter
    if not inspect.isclass(found) and inspect.signature(found).return_annotation is not None:
        assert section(text, "Returns") or section(text, "Yields")
    assert ">>>" in section(text, "Examples")
    monkeypatch.chdir(tmp_path)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    example = doctest.DocTestParser().get_doctest(text, {}, name, None, 0)
    assert doctest.DocTestRunner(optionflags=flags).run(example).failed == 0
