"""Every sentence and label that a visitor reads, made whole here through gettext."""

from prospex.ui.messages._about import ABOUT
from prospex.ui.messages._answers import (
    as_ranges,
    case_by_case,
    case_list,
    findings,
    matching,
    sentence,
    truth_count,
    unseen_choices,
    warnings,
)
from prospex.ui.messages._backward import (
    crowd,
    describe_group,
    flagged_state,
    is_nobody,
    standing_out,
    who,
    who_share,
)
from prospex.ui.messages._case import CASE, case_verdict, change_text
from prospex.ui.messages._connection import CONNECTION
from prospex.ui.messages._direction import isolated, on_canvas, plain, shortened
from prospex.ui.messages._evidence import error_text
from prospex.ui.messages._explore import (
    BOARD,
    CHOICES,
    COMPARISON,
    OUTCOME_PANEL,
    SHELL,
    THRESHOLD,
    VIEW_TITLES,
)
from prospex.ui.messages._gettext import N_, lazy_ngettext
from prospex.ui.messages._groups import (
    DIFFERENCES,
    GROUPS,
    MEASURES,
    SWITCHES,
    disparities,
    gap_text,
    group_label,
    measure_name,
    measure_text,
)
from prospex.ui.messages._language import ENGLISH, Language, for_page, language, translated
from prospex.ui.messages._lines import outcome_lines
from prospex.ui.messages._metrics import OutcomeMetric, summary_metrics
from prospex.ui.messages._network import NETWORK
from prospex.ui.messages._notation import date_text, number
from prospex.ui.messages._notices import notice_text, reader_notes, setup_notes
from prospex.ui.messages._numbers import (
    amount,
    error_in_points,
    frequency,
    likely_range,
    percent,
    range_ends,
)
from prospex.ui.messages._overview import (
    HOW,
    QUIZ,
    driver_text,
    feature_list,
    figure_text,
    lesson_text,
    pair_text,
)
from prospex.ui.messages._own_words import is_unnamed, own_words, site_words, view_title
from prospex.ui.messages._phrases import Phrases
from prospex.ui.messages._review import REVIEW
from prospex.ui.messages._server import SERVER, SITE_DEFAULTS, STEPS
from prospex.ui.messages._sign_in import SIGN_IN
from prospex.ui.messages._states import (
    as_label,
    describe,
    describe_states,
    joined,
    level_label,
    series,
    state_label,
)
from prospex.ui.messages._tabs import GAPS
from prospex.ui.messages._threshold import threshold_text
from prospex.ui.messages._typed import read_number, read_value
from prospex.ui.messages._verdict import verdict

__all__ = [
    "ABOUT",
    "BOARD",
    "CASE",
    "CHOICES",
    "COMPARISON",
    "CONNECTION",
    "DIFFERENCES",
    "ENGLISH",
    "GAPS",
    "GROUPS",
    "HOW",
    "MEASURES",
    "NETWORK",
    "N_",
    "OUTCOME_PANEL",
    "QUIZ",
    "REVIEW",
    "SERVER",
    "SHELL",
    "SIGN_IN",
    "SITE_DEFAULTS",
    "STEPS",
    "SWITCHES",
    "THRESHOLD",
    "VIEW_TITLES",
    "Language",
    "OutcomeMetric",
    "Phrases",
    "amount",
    "as_label",
    "as_ranges",
    "case_by_case",
    "case_list",
    "case_verdict",
    "change_text",
    "crowd",
    "date_text",
    "describe",
    "describe_group",
    "describe_states",
    "disparities",
    "driver_text",
    "error_in_points",
    "error_text",
    "feature_list",
    "figure_text",
    "findings",
    "flagged_state",
    "for_page",
    "frequency",
    "gap_text",
    "group_label",
    "is_nobody",
    "is_unnamed",
    "isolated",
    "joined",
    "language",
    "lazy_ngettext",
    "lesson_text",
    "level_label",
    "likely_range",
    "matching",
    "measure_name",
    "measure_text",
    "notice_text",
    "number",
    "on_canvas",
    "outcome_lines",
    "own_words",
    "pair_text",
    "percent",
    "plain",
    "range_ends",
    "read_number",
    "read_value",
    "reader_notes",
    "sentence",
    "series",
    "setup_notes",
    "shortened",
    "site_words",
    "standing_out",
    "state_label",
    "summary_metrics",
    "threshold_text",
    "translated",
    "truth_count",
    "unseen_choices",
    "verdict",
    "view_title",
    "warnings",
    "who",
    "who_share",
]
