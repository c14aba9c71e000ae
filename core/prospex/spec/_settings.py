"""Settings that people type: strict about keys, and clear about every fault at once."""

import tomllib
from collections.abc import Iterator, Mapping
from copy import deepcopy
from functools import reduce
from pathlib import Path
from typing import Annotated, Any, Self, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    ValidationError,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    field_validator,
)

from prospex._base.errors import ProspexError, listing, suggestion
from prospex._base.locales import code_of


class _TextInFile(str):
    """A text under `options`. Only the plugin's schema knows whether it is a relative path."""

    folder: Path


def _remembering_folder(value: Any, info: ValidationInfo) -> Any:
    if isinstance(value, dict):
        return {key: _remembering_folder(inner, info) for key, inner in value.items()}
    if isinstance(value, list):
        return [_remembering_folder(inner, info) for inner in value]
    if type(value) is str and info.context:
        value = _TextInFile(value)
        value.folder = info.context["folder"].absolute()
    return value


PluginOptions = Annotated[dict[str, dict[str, Any]], AfterValidator(_remembering_folder)]


def _language_code(code: str) -> str:
    try:
        return code_of(code)
    except ProspexError as error:
        raise ValueError(str(error).removesuffix(".")) from None


def _by_language(texts: dict[str, str]) -> dict[str, str]:
    if empty := [code for code, text in texts.items() if not text.strip()]:
        raise ValueError(f"the translation for {listing(empty)} is empty")
    return {_language_code(code): text for code, text in texts.items()}


LanguageCode = Annotated[str, AfterValidator(_language_code)]
Translations = dict[str, Annotated[dict[str, str], AfterValidator(_by_language)]]


def _summary_only(schema: dict[str, Any]) -> None:
    """The rest of a docstring is for Python, and the schema is for those who write TOML."""
    if "description" in schema:
        schema["description"] = schema["description"].partition("\n")[0]


class Settings(BaseModel):
    """A table of settings. Paths in it are relative to the file that it came from.

    Examples
    --------
    >>> from prospex.spec import Settings
    >>> class Options(Settings):
    ...     depth: int = 3
    >>> Options(depth="4").depth
    4
    """

    model_config = ConfigDict(
        extra="forbid", frozen=True, protected_namespaces=(), json_schema_extra=_summary_only
    )

    @field_validator("*", mode="wrap")
    @classmethod
    def _beside_the_file(
        cls, given: Any, validate: ValidatorFunctionWrapHandler, info: ValidationInfo
    ) -> Any:
        value = validate(given)
        folder = (
            given.folder if isinstance(given, _TextInFile) else (info.context or {}).get("folder")
        )

        def beside(own: Any) -> Any:
            if not (folder and isinstance(own, Path)):
                return own
            try:
                return folder / own.expanduser()
            except RuntimeError:
                raise ValueError(f"there is no home folder {own.parts[0]}") from None

        return [*map(beside, value)] if type(value) is list else beside(value)

    @classmethod
    def parse(cls, values: Mapping[str, Any], source: str, folder: Path = Path()) -> Self:
        """Validate, and raise a `ProspexError` that lists each fault with its key.

        Parameters
        ----------
        values : dict
            The keys and their values.
        source : str
            Where they come from, for the error.
        folder : Path
            What relative paths start from.

        Returns
        -------
        Settings

        Examples
        --------
        >>> from pathlib import Path
        >>> from prospex.spec import DataSpec
        >>> DataSpec.parse({"path": "loans.csv"}, "my settings", Path("data")).path.as_posix()
        'data/loans.csv'
        """
        try:
            return cls.model_validate(values, context={"folder": folder})
        except ValidationError as error:
            faults = dict.fromkeys(describe_fault(cls, fault) for fault in error.errors())
            raise ProspexError(f"In {source}:" + "".join(f"\n- {f}" for f in faults)) from None

    @classmethod
    def salvage(cls, values: Mapping[str, Any], folder: Path) -> tuple[Self | None, list[str]]:
        """The settings without their faulty keys, so that checks can go on, and those faults.

        Parameters
        ----------
        values : dict
            The keys and their values.
        folder : Path
            What relative paths start from.

        Returns
        -------
        settings : Settings or None
            None if leaving keys out does not help.
        faults : list of str
            Each starts with its key.

        Examples
        --------
        >>> from pathlib import Path
        >>> from prospex.spec import Spec
        >>> spec, faults = Spec.salvage({"noun": "people", "titel": "Loans"}, Path())
        >>> spec.noun, faults
        ('people', ["titel: there is no such key. Did you mean 'title'?"])
        """
        values, faults = deepcopy(values), list[str]()
        while True:
            try:
                return cls.model_validate(values, context={"folder": folder}), faults
            except ValidationError as error:
                faults = faults or list(
                    dict.fromkeys(describe_fault(cls, f) for f in error.errors())
                )
                if not _remove(values, error.errors()[0]["loc"]):
                    return None, faults


def _remove(values: Any, path: tuple[Any, ...]) -> bool:
    """Delete the deepest entry on a path that exists."""
    places = range(len(values)) if isinstance(values, list) else values
    if not path or not isinstance(values, dict | list) or path[0] not in places:
        return False
    if not _remove(values[path[0]], path[1:]):
        del values[path[0]]
    return True


def _tables_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _tables_in(argument)


def describe_fault(
    table: type[BaseModel], fault: Mapping[str, Any], under: tuple[str, ...] = ()
) -> str:
    """One of pydantic's errors as a line that starts with its key. `under` is the table's key."""
    path = [str(step) for step in fault["loc"]]
    key = ".".join([*under, *path])
    if fault["type"] != "extra_forbidden":
        return f"{key or 'top level'}: {fault['msg'].removeprefix('Value error, ')}."
    for step in path[:-1]:
        if step in table.model_fields:
            table = next(_tables_in(table.model_fields[step].annotation), table)
    hint = suggestion(path[-1], table.model_fields) or f" Keys: {listing(table.model_fields, 40)}."
    return f"{key}: there is no such key.{hint}"


def merge_settings(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """Merge tables key by key, at every depth.

    Parameters
    ----------
    *layers : dict
        A later one wins. Lists are replaced whole.

    Returns
    -------
    dict

    Examples
    --------
    >>> from prospex.spec import merge_settings
    >>> merge_settings({"map": {"zoom": 1, "pins": 5}}, {"map": {"zoom": 2}})
    {'map': {'zoom': 2, 'pins': 5}}
    """
    merged: dict[str, Any] = reduce(_merged, layers, {})
    return merged


def _merged(under: Any, over: Any) -> Any:
    if isinstance(under, Mapping) and isinstance(over, Mapping):
        return {**under, **{key: _merged(under.get(key), value) for key, value in over.items()}}
    return over


def read_toml(path: Path) -> dict[str, Any]:
    """A TOML file's tables, or an error that says what is wrong with it.

    Parameters
    ----------
    path : Path
        The file.

    Returns
    -------
    dict

    Examples
    --------
    >>> from pathlib import Path
    >>> from prospex.spec import read_toml
    >>> _ = Path("spec.toml").write_text('seed = 1')
    >>> read_toml(Path("spec.toml"))
    {'seed': 1}
    """
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise ProspexError(f"Cannot read {path}: {error.strerror}.") from error
    except (UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
        if path.suffix.lower() != ".toml":  # likely a table, a model or a saved explainer
            raise ProspexError(
                f"{path} is no spec, which is a TOML file. A table is named in a spec's data.path "
                "(--data), and a saved explainer is for query, review and serve."
            ) from error
        if isinstance(error, UnicodeDecodeError):
            raise ProspexError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
        raise ProspexError(f"{path} is not valid TOML: {error}.") from error
