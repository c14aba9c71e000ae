"""What a plugin author imports."""

from prospex._build.blackbox import open_model
from prospex._build.fitting import fit_table
from prospex._contracts import (
    Adapter,
    CuttingJob,
    Discretizer,
    DomainPack,
    Learner,
    LearningJob,
    Model,
    NumberColumn,
    Place,
    Sample,
    View,
    click_weights,
)
from prospex._errors import blaming
from prospex._files import cache_folder, replacing
from prospex._hookspecs import hookimpl
from prospex._jit import kernel
from prospex._registry import KINDS, Plugin, Registry, registry
from prospex._types import Arc, Array, Flags, Floats, Ints, Progress

__all__ = [
    "KINDS",
    "Adapter",
    "Arc",
    "Array",
    "CuttingJob",
    "Discretizer",
    "DomainPack",
    "Flags",
    "Floats",
    "Ints",
    "Learner",
    "LearningJob",
    "Model",
    "NumberColumn",
    "Place",
    "Plugin",
    "Progress",
    "Registry",
    "Sample",
    "View",
    "blaming",
    "cache_folder",
    "click_weights",
    "fit_table",
    "hookimpl",
    "kernel",
    "open_model",
    "registry",
    "replacing",
]
