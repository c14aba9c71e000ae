"""A spec file, whose tasks and presets stand for several specs."""

from os import PathLike
from pathlib import Path
from typing import Any

from prospex._base.errors import ProspexError, unknown
from prospex._base.labels import plain_label
from prospex.spec._schema import Spec
from prospex.spec._settings import merge_settings, read_toml


def read_spec(path: str | PathLike[str]) -> dict[str, Spec]:
    """A TOML spec's explainers by task name; one without `[tasks]` has a single task, "".

    Parameters
    ----------
    path : str or path
        The spec's file.

    Returns
    -------
    dict of Spec

    Examples
    --------
    >>> from pathlib import Path
    >>> from prospex.spec import read_spec
    >>> _ = Path("spec.toml").write_text('title = "Loans"')
    >>> read_spec("spec.toml")[""].title
    'Loans'
    """
    path = Path(path)
    return {
        name: Spec.parse(values, f"{path}{name and f', task {name}'}", path.parent)
        for name, values in task_settings(path).items()
    }


def task_settings(path: Path) -> dict[str, dict[str, Any]]:
    """Each task's keys: the shared ones, then those of the presets that it names, then its own.

    Parameters
    ----------
    path : Path
        The spec's file.

    Returns
    -------
    dict of dict
        By task name, and not yet validated.

    Examples
    --------
    >>> from pathlib import Path
    >>> from prospex.spec import task_settings
    >>> _ = Path("spec.toml").write_text('tasks.first.seed = 1')
    >>> task_settings(Path("spec.toml"))
    {'first': {'seed': 1}}
    """
    shared = read_toml(path)
    tasks, presets = shared.pop("tasks", None) or {"": {}}, shared.pop("presets", {})
    for key, tables in (("tasks", tasks), ("presets", presets)):
        if not isinstance(tables, dict) or not all(isinstance(t, dict) for t in tables.values()):
            raise ProspexError(f"In {path}: write each of the {key} as a table, [{key}.NAME].")
    tables_by_task = {}
    for name, own in tasks.items():
        used = own.pop("presets", [])
        used = [str(preset) for preset in (used if isinstance(used, list) else [used])]
        if stray := [preset for preset in used if preset not in presets]:
            raise ProspexError(f"In {path}, task {name}: {unknown('preset', stray[0], presets)}")
        tables_by_task[name] = merge_settings(shared, *(presets[preset] for preset in used), own)
    return tables_by_task


def heading_of(name: str) -> str:
    """What a pack, a spec or a task is listed as if it has no title. A spec may translate it.

    Parameters
    ----------
    name : str
        The pack's or the task's name, or the file's without its suffix.

    Returns
    -------
    str

    Examples
    --------
    >>> from prospex.spec import heading_of
    >>> heading_of("social_care"), heading_of("NHS-waits")
    ('Social care', 'NHS waits')
    """
    return plain_label(name.replace("-", " "))


def spec_file_schema() -> dict[str, Any]:
    """The JSON Schema of a spec file, whose tasks and presets take the same keys again.

    Returns
    -------
    dict

    Examples
    --------
    >>> from prospex.spec import spec_file_schema
    >>> "tasks" in spec_file_schema()["properties"]
    True
    """
    schema = Spec.model_json_schema()
    names = {"type": "array", "items": {"type": "string"}}
    tables = {"type": "object", "additionalProperties": {"$ref": "#"}}
    schema["properties"] |= {
        "tasks": tables | {"description": "Several explainers, each with keys of its own."},
        "presets": {"anyOf": [tables, names], "description": "Keys that tasks share, by name."},
    }
    return schema
