"""A model's figures by group, as dots and sentences, and the inputs that give a group away."""

from collections.abc import Sequence
from typing import Any

from prospex import Answer, Explainer
from prospex.plugins.views._sections import Cell, Dot, Section, paragraph
from prospex.plugins.views._sections.differences import part_cell, parts_note
from prospex.ui.messages import (
    GROUPS,
    OutcomeMetric,
    describe,
    disparities,
    feature_list,
    figure_text,
    group_label,
    measure_name,
    measure_text,
    number,
    percent,
    state_label,
    threshold_text,
)

_STAND_INS = 3  # features that are reviewed where none is marked as protected
_PROXIES = 6  # lines of the table
_TELLS_SOMETHING = 0.005  # less would be shown as 0%
_NAMED = 3  # in a sentence
_ERRORS = "false_positive_rate", "recall", "precision", "error"


def usual(explainer: Explainer) -> list[str]:
    """The protected features, or else the most important ones."""
    return explainer.about.protected or list(explainer.importance.nlargest(_STAND_INS).index)


class Split:
    """An answer's cases by one or two features. `reference` is one of `references`' keys."""

    def __init__(
        self, explainer: Explainer, answer: Answer, names: Sequence[str], reference: str = ""
    ) -> None:
        self._explainer, self._arrays, self._names = explainer, answer.arrays, names
        self._found = explainer.breakdown(answer, names)
        self._labels = [group_label(explainer.features, g.selection) for g in self._found.groups]
        self._shown = [at for at, group in enumerate(self._found.groups) if group.rows]
        # A link holds the key, so it is made of stored labels, which outlast a new build.
        keys = [
            " & ".join(" | ".join(labels) for labels in explainer.labels(group.selection).values())
            for group in self._found.groups
        ]
        self.references = [(keys[at], self._labels[at]) for at in self._shown]
        self._base = next((at for at in self._shown if keys[at] == reference), self._found.largest)
        self.reference = keys[self._base]
        self._apart = self._found.beyond_chance(self._base)

    def section(self, *, as_table: bool = False) -> Section:
        """The sentences, and each measure's dots or else one table."""
        arrays, noun = self._arrays, self._arrays.about.noun
        words = {
            "features": feature_list(arrays, self._names),
            "group": describe(arrays.features, arrays.selection, arrays.values),
        }
        differences, doubts = disparities(arrays, self._found, self._base)
        unseen = [name for name in self._names if name in arrays.card.unused]
        section: Section = {
            "title": GROUPS.text("among" if arrays.selection else "by", **words),
            "text": [
                paragraph(
                    self._what_is_flagged(),
                    GROUPS.text("unseen", features=feature_list(arrays, unseen)) if unseen else "",
                )
            ],
            "findings": differences,
            "note": paragraph(*doubts, GROUPS.text("never_fair")),
        }
        if not self._shown:
            return section
        if as_table:
            header = [
                words["features"],
                GROUPS.text("size", noun=noun),
                *map(self._name, self._found.measures),
                GROUPS.text("basis"),
            ]
            return section | {"table": [header, *map(self._row, self._shown)]}
        panels = [self._sizes(), *map(self._panel, self._found.measures)]
        key = GROUPS.text("key", reference=self._labels[self._base])
        return section | {"dots": panels, "note": paragraph(key, section["note"])}

    def mistakes(self) -> list[str]:
        """The sentences on groups in which the model errs more or less, if there are any."""
        apart = [m for m in _ERRORS if self._apart.get(m)]
        said = disparities(self._arrays, self._found, self._base, apart)[0] if apart else []
        features = feature_list(self._arrays, self._names)
        return [GROUPS.text("named", features=features, sentence=paragraph(*said))] if said else []

    def _what_is_flagged(self) -> str:
        arrays, state = self._arrays, self._explainer.flagged
        if state is None:
            return GROUPS.text("means", outcome=arrays.about.outcome.label)
        words = {"state": state_label(arrays.about.outcome, state), "at": threshold_text(arrays)}
        return GROUPS.text("flagged_at" if words["at"] else "flagged", **words)

    def _name(self, measure: str) -> str:
        return measure_name(self._arrays, self._found, measure)

    def _cell(self, measure: str, figure: Any) -> tuple[str, str]:
        if figure is None:
            return "–", GROUPS.text("too_few")
        return Cell(figure[:3], measure_text(self._arrays, measure))

    def _row(self, at: int) -> list[Any]:
        group = self._found.groups[at]
        cells = [self._cell(name, group.figures.get(name)) for name in self._found.measures]
        basis = "counted" if all(own.counted for own in group.figures.values()) else "estimated"
        return [self._labels[at], (number(group.rows or 0), ""), *cells, ("", GROUPS.text(basis))]

    def _sizes(self) -> tuple[str, float | None, list[Dot]]:
        rows = {at: self._found.groups[at].rows or 0 for at in self._shown}
        most = max(rows.values())
        dots = [
            Dot(self._labels[at], (count / most, 0, count / most), number(count), style="size")
            for at, count in rows.items()
        ]
        return GROUPS.text("size", noun=self._arrays.about.noun), None, dots

    def _panel(self, measure: str) -> tuple[str, float | None, list[Dot]]:
        """Its title, the reference's place, and a dot for each group."""
        figures = {at: self._found.groups[at].figures.get(measure) for at in self._shown}
        ends = [end for figure in figures.values() if figure for end in (figure.low, figure.high)]
        low, dots = min([0.0, *ends]), {}
        span = max([0.0, *ends]) - low or 1.0
        for at, figure in figures.items():
            styles = {
                "reference": at == self._base,
                "apart": at in self._apart[measure],
                "hollow": figure is not None and not figure.counted,
            }
            own = [style for style, holds in styles.items() if holds]
            places: Any = figure and tuple((value - low) / span for value in figure[:3])
            note = paragraph(*(GROUPS.text(f"is_{style}") for style in own))
            cell, numbers = self._cell(measure, figure), tuple(figure[:3]) if figure else ()
            dots[at] = Dot(self._labels[at], places, *cell, " ".join(own), note, numbers)
        base = dots[self._base].places
        return self._name(measure), base and base[0], list(dots.values())

    def proxies(self) -> Section:
        """For one feature, and the group whose figure is furthest from the reference's."""
        explainer, arrays, (name,) = self._explainer, self._arrays, self._names
        tells, label = explainer.proxies(name), explainer.features[name].label
        telling = [str(other) for other, share in tells.items() if share >= _TELLS_SOMETHING]
        verdict = GROUPS.text("no_proxy", feature=label)
        if telling:
            features = feature_list(arrays, telling[:_NAMED])
            verdict = GROUPS.text("proxies_are", feature=label, features=features)
        section: Section = {"title": GROUPS.text("proxies", feature=label), "text": [verdict]}
        header, notes = [GROUPS.text("input"), GROUPS.text("tells")], [GROUPS.text("tells_note")]
        listed, parts = telling[:_PROXIES], {}
        if (other := self._furthest()) is not None:
            pair = [
                explainer.answer(self._found.groups[at].selection) for at in (self._base, other)
            ]
            found, metric = explainer.decompose(pair[0], pair[1]), OutcomeMetric(arrays)
            first, second = (metric.read(answer.arrays.estimate) for answer in pair)
            section["text"].append(
                GROUPS.text(
                    "gap",
                    figure=metric.phrase("row"),
                    group=self._labels[other],
                    value=figure_text(metric, second),
                    reference=self._labels[self._base],
                    base=figure_text(metric, first),
                    gap=metric.with_unit(metric.moves(first, [second])[0]),
                )
            )
            carrying = [s for s in found.shifts if abs(s.part) > s.margin and s.is_clear]
            carrying = [s for s in carrying if not (found.is_inferred and s.name == name)]
            carrying.sort(key=lambda shift: -abs(shift.part))
            # What the model makes of the feature itself must never hide in the rest.
            named = [s.name for at, s in enumerate(carrying) if at < _NAMED or s.name == name]
            listed = list(dict.fromkeys([*listed, *named]))
            parts = {shift.name: [part_cell(shift, metric)] for shift in found.shifts}
            header.append(GROUPS.text("through"))
            notes.append(parts_note(found, listed, metric))
        rows = [
            [
                explainer.features[own].label,
                (percent(tells[own]), "") if own in tells else ("–", GROUPS.text("itself")),
                *parts.get(own, []),
            ]
            for own in listed
        ]
        return section | {"table": [header, *rows], "note": paragraph(*notes)} if rows else section

    def _furthest(self) -> int | None:
        """Of the groups whose risk, or else share or mean, is beyond chance, the surest."""
        measure = next(m for m in ("risk", "flagged", "expected") if m in self._apart)
        return next(iter(self._apart[measure]), None)
