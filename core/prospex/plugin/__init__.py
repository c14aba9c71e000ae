"""What a plugin author imports."""

from prospex._base.errors import blaming, listing, unknown
from prospex._base.files import cache_folder, replacing
from prospex._base.jit import kernel
from prospex._base.types import Arc, Array, Flags, Floats, Ints, Progress
from prospex._variables.clicks import click_weights
from prospex._variables.frames import check_width
from prospex.plugin._contracts import (
    Adapter,
    Codebook,
    CuttingJob,
    Discretizer,
    DomainPack,
    Effort,
    InputType,
    Learner,
    LearningJob,
    Model,
    NumberColumn,
    Place,
    Reader,
    Sample,
    TextBatch,
    View,
)
from prospex.plugin._fitting import fit_table
from prospex.plugin._hookspecs import KINDS, hookimpl
from prospex.plugin._inputs.categories import known_share
from prospex.plugin._models import open_model
from prospex.plugin._plugin import Plugin
from prospex.plugin._registry import Registry, registry
from prospex.plugin._tables import read_batches, read_table
from prospex.plugin._views import views_for

__all__ = [
    "KINDS",
    "Adapter",
    "Arc",
    "Array",
    "Codebook",
    "CuttingJob",
    "Discretizer",
    "DomainPack",
    "Effort",
    "Flags",
    "Floats",
    "InputType",
    "Ints",
    "Learner",
    "LearningJob",
    "Model",
    "NumberColumn",
    "Place",
    "Plugin",
    "Progress",
    "Reader",
    "Registry",
    "Sample",
    "TextBatch",
    "View",
    "blaming",
    "cache_folder",
    "check_width",
    "click_weights",
    "fit_table",
    "hookimpl",
    "kernel",
    "known_share",
    "listing",
    "open_model",
    "read_batches",
    "read_table",
    "registry",
    "replacing",
    "unknown",
    "views_for",
]
