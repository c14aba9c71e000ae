"""The built-in plugins keep their contracts, and plugins that break one are caught."""

import numpy as np
import panel as pn
import pytest

from prospex import OUTCOME, testing
from prospex.plugin import Adapter, Discretizer, DomainPack, Learner, Model, Reader, View, registry
from tests import loans
from tests.domains.made_up import PACK_VIEWS

ROWS, _ = loans.applicants(200)


def built_in(kind, but=()):
    parts = {name: part for name, part in registry().all(kind).items() if name not in but}
    return pytest.mark.parametrize("part", parts.values(), ids=parts)


@built_in(Reader)
def test_readers(part, tmp_path):
    path, rows = tmp_path / f"rows{part.suffixes[0]}", testing.example_rows()
    write = {"delimited": rows.to_csv, "workbook": rows.to_excel, "parquet": rows.to_parquet}
    write["readstat"] = lambda path, index: rows.to_stata(path, write_index=index)
    write[part.name](path, index=False)
    testing.check_reader(part, path, rows)


@pytest.mark.parametrize("name", ["scikit-learn", "callable", "recorded"])
def test_adapters(name):
    source = {"scikit-learn": loans.model(), "callable": loans.rule, "recorded": loans.rule(ROWS)}
    testing.check_adapter(registry().get(Adapter, name), source[name], ROWS)


@built_in(Discretizer)
def test_discretizers(part):
    edges = {name: {"bins": [5, 40]} for name in ("age", "income", "debt")}
    testing.check_discretizer(part, **({"columns": edges} if part.name == "given" else {}))


@built_in(Learner)
def test_learners(part):
    testing.check_learner(part)


@built_in(View, but=PACK_VIEWS)  # those are checked with explainers that they apply to
def test_views(part):
    testing.check_view(part)


def test_a_reader_that_shuffles_and_takes_anything():
    reader = Reader("odd", lambda *_: ROWS.sample(frac=1), applies=lambda _: True)
    with pytest.raises(AssertionError, match=r"(?s)other formats.*expected table.*order twice"):
        testing.check_reader(reader, "rows", ROWS)


def test_a_view_that_applies_to_no_stock_explainer_needs_one():
    own = testing.example_explainer()
    view = View("own", "Own", repr, applies=lambda explainer: explainer is own)
    with pytest.raises(AssertionError, match="apply to an explainer"):
        testing.check_view(view)
    testing.check_view(view, own)


def test_an_adapter_that_depends_on_row_order_and_takes_anything():
    adapter = Adapter("odd", lambda _: True, lambda *_: Model(lambda rows: np.arange(len(rows))))
    with pytest.raises(AssertionError, match=r"turn down what.*\n.*alike in any order"):
        testing.check_adapter(adapter, loans.rule, ROWS)


def test_a_discretizer_that_draws_lots():
    lots = iter(range(25, 80, 3))
    discretizer = Discretizer("lots", lambda job: {c.name: [next(lots)] for c in job.columns})
    with pytest.raises(AssertionError, match="the same result twice"):
        testing.check_discretizer(discretizer)


def test_a_learner_that_ignores_the_rules():
    learner = Learner("star", lambda job: [(name, OUTCOME) for name in job.features[1:]])
    with pytest.raises(AssertionError, match=r"required arcs.*\n.*forbidden arcs.*\n.*max_parents"):
        testing.check_learner(learner)


def test_a_view_that_visitors_share_and_that_needs_a_count():
    shared = pn.pane.Str()

    def render(visit):
        visit.watch(lambda: setattr(shared, "object", f"{visit.answer.rows:,}"))
        return shared

    with pytest.raises(AssertionError, match=r"(?s)follow clicks \(TypeError.*for each visitor"):
        testing.check_view(View("shared", "Shared", render))


@pytest.mark.parametrize(
    "fails",
    [
        lambda visit: visit.answer.values,
        lambda visit: visit.answer.arrays.is_backward,
        lambda visit: visit.threshold,
    ],
    ids=["typed", "backward", "threshold"],
)
def test_a_view_that_fails_at_another_kind_of_question(fails):
    def render(visit):
        visit.watch(lambda: 1 / (not fails(visit)))
        return "shown"

    with pytest.raises(AssertionError, match=r"show a risk.*ZeroDivisionError"):
        testing.check_view(View("brittle", "Brittle", render))


def test_a_part_of_a_subclass_can_be_checked():
    own = type("Own", (Adapter,), {})(**vars(registry().get(Adapter, "recorded")))
    testing.check_adapter(own, loans.rule(ROWS), ROWS)


def test_a_pack_without_its_words(tmp_path):
    (tmp_path / "spec.toml").write_text('models.mine.column = "hom"')
    with pytest.raises(AssertionError, match=r"(?s)Did you mean 'home'.*credit.*three questions"):
        testing.check_domain(DomainPack("bare", tmp_path / "spec.toml", testing.example_rows))
