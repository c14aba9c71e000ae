"""The orders that a category's levels have of their own: months, ratings, bands and grades."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Literal

Rank = tuple[float, ...]
Scale = Literal["month", "weekday", "words", "rating", "period", "band", "grade", "series"]

# Each scale's steps are parted by commas, and a step's synonyms by bars.
_MONTHS = """january|januar|janvier|enero, february|februar|février|febrero, march|märz|mars|marzo,
april|avril|abril, may|mai|mayo, june|juni|juin|junio, july|juli|juillet|julio, august|août|agosto,
september|septembre|septiembre|sept, october|oktober|octobre|octubre, november|novembre|noviembre,
december|dezember|décembre|diciembre"""
_WEEKDAYS = """monday|montag|lundi|lunes, tuesday|dienstag|mardi|martes|tues,
wednesday|mittwoch|mercredi|miércoles|weds, thursday|donnerstag|jeudi|jueves|thur|thurs,
friday|freitag|vendredi|viernes, saturday|samstag|samedi|sábado, sunday|sonntag|dimanche|domingo"""
_WORDS = [
    """never|none of the time|not at all, almost never|hardly ever|very rarely,
    rarely|seldom|a little of the time, occasionally, sometimes|some of the time|several days,
    about half the time, often|frequently|regularly|more than half the days,
    very often|very frequently|usually|most of the time|most of time|mostly,
    almost always|nearly always|nearly every day, always|all of the time""",
    """never, yearly|annually, quarterly, less than monthly, monthly, fortnightly, weekly,
    daily|daily or almost daily""",
    """none|no|absent|not at all|normal, minimal|trace|very little,
    mild|minor|slight|slightly|a little|little|light, some|somewhat, moderate|moderately,
    moderately severe|quite a bit|quite, marked|major|serious|heavy|a lot|much|very,
    severe|very much|a great deal, very severe|extreme|extremely|profound, critical|catastrophic""",
    """none|no education|no schooling, less than primary|some primary, primary|elementary,
    less than high school|some high school|lower secondary|middle school,
    secondary|high school|upper secondary|high school graduate|below college,
    some college|vocational, associate|junior college,
    college|bachelor|bachelors|bachelor's|tertiary|university|higher|undergraduate,
    master|masters|master's|graduate|postgraduate, doctor|doctorate|phd""",
    "none, xxs, xs|extra small|tiny, s|small, m|medium, l|large|big, xl|extra large|huge, xxl",
    "underweight, normal|normal weight|healthy|healthy weight, overweight, obese, severely obese",
    "poorest|lowest, poorer|lower|second, middle|third, richer|higher|fourth, richest|highest",
    "infant|baby, toddler, child, adolescent|teen|teenager|youth|young, young adult, adult, "
    "middle aged, senior|elderly|old",
    "first, second, third, fourth, fifth, sixth, seventh, eighth, ninth, tenth",
    "zero|none, one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve",
    "0, i, ii, iii, iv, v, vi, vii, viii, ix, x, xi, xii",
    "early, on time, late",
    "spring, summer, autumn|fall, winter",
    "morning, midday|noon, afternoon, evening, night",
    "bronze, silver, gold, platinum",
]
_AGAINST = "disagree|dissatisfied|unsatisfied|unlikely|unimportant|unhappy|oppose|disapprove|bad"
_AGAINST += "|poor|difficult|low|worse|negative|unsafe|unhelpful|uncomfortable|below average"
_FOR = "agree|satisfied|likely|important|happy|support|favou?r|approve|good|easy|high|better"
_FOR += "|positive|safe|helpful|comfortable|above average|confident|concerned|interested|worried"
_MIDDLE = r"neutral|neither.*|undecided|fair|average|medium|moderate|mid|middle|normal|ok|okay"
_MIDDLE += r"|intermediate|(about )?(the )?same|no change|mixed|indifferent|satisfactory"
_EXTREMES = {"terrible": -5, "lowest": -5, "none": -6, "excellent": 5, "highest": 5, "critical": 5}
_EXTREMES |= {"outstanding": 6}
_STRENGTHS = {
    "": 2.0,
    **dict.fromkeys(("slightly", "a little", "a bit", "mildly", "tend to"), 1.0),
    **dict.fromkeys(("somewhat", "fairly", "rather", "moderately", "pretty", "quite"), 1.5),
    **dict.fromkeys(("very", "strongly", "much", "highly"), 3.0),
    **dict.fromkeys(("extremely", "completely", "totally", "very strongly"), 4.0),
    **dict.fromkeys(("not very", "not too", "not so"), -1.0),
    "not": -2.0,
    "not at all": -4.0,
}
_NO_ANSWER = re.compile(
    r"other|others|unknown|unk|missing|n/?a|refused|declined|dk|unsure|no (answer|opinion|response)"
    r"|(don.?t|do not) know|not (applicable|known|sure|stated|given|asked|rated)|prefer not.*|\W*"
)
_SIZES = {"k": 1e3, "m": 1e6, "day": 1, "week": 7, "month": 30.4, "year": 365, "yr": 365}
_BELOW = r"<|≤|\b(under|below|less|fewer|up to|lt|le|younger)\b"
_ABOVE = r">|≥|\+|\b(over|above|more|greater|plus|gt|ge|older)\b"
_SPAN = r"\d\D{0,8}(-|–|,\s|\bto\b)\s?\D?\d"


def natural_order(text: str) -> tuple[list[float | str], str]:
    """A sort key that puts "ward 9" before "ward 10", and -2 before -1."""
    parts = re.split(r"(^-?\d+(?:\.\d+)?|\d+)", text.casefold())
    return [float(part) if index % 2 else part for index, part in enumerate(parts)], text


def _steps(scale: str, short: int | None = None) -> dict[str, int]:
    steps = [step.strip().split("|") for step in scale.split(",")]
    words = {word: rank for rank, step in enumerate(steps) for word in step}
    return words | {step[0][:short]: rank for rank, step in enumerate(steps)}


_MONTH, _WEEKDAY = _steps(_MONTHS, 3), _steps(_WEEKDAYS, 3)
_WORD_SCALES = [_steps(scale) for scale in _WORDS]


@lru_cache(512)  # every scale asks for the same levels
def _plain(level: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|_|(?<=[a-zA-Z])-(?=[a-zA-Z])", " ", level)
    return " ".join(spaced.casefold().split()).removesuffix(".")


def _among(steps: dict[str, int]) -> Callable[[str], Rank | None]:
    def rank(level: str) -> Rank | None:
        word = re.sub(r"^(stage|grade|class|level|type|phase) ", "", _plain(level))
        step = steps.get(word, steps.get(word.replace(" ", "")))
        return None if step is None else (step,)

    return rank


def _rating(level: str) -> Rank | None:
    word = _plain(level)
    if word in _EXTREMES or re.fullmatch(_MIDDLE, word):
        return (_EXTREMES.get(word, 0),)
    for side, poles in ((-1, _AGAINST), (1, _FOR)):
        match = re.fullmatch(rf"(?:(.*) )?(?:{poles})(?: (.*))?", word)
        if match and (strength := _STRENGTHS.get((match[1] or "") + (match[2] or ""))):
            return (side * strength,)
    return None


def _period(level: str) -> Rank | None:
    """A year with a month, a quarter or a week, either way round."""
    word = level.casefold()
    match = re.fullmatch(r"(?P<part>[^\W\d]+|[qhw]?\d\d?)[-/.' ]*(?P<year>\d{4}|(?<=\D)\d\d)", word)
    match = re.fullmatch(r"(?P<year>\d{4})[-/. ]*(?P<part>[^\W\d]+|[qhwm]?\d\d?)", word) or match
    if not match or word.isdecimal():
        return None
    part, year = match["part"].lstrip("qhwm"), int(match["year"])
    step = int(part) if part.isdecimal() and year > 999 else _MONTH.get(match["part"])
    if step is None or 99 < year < 1800 or year > 2200:
        return None
    return year + (0 if year > 99 else 2000 if year < 69 else 1900), step


def _band(level: str) -> Rank | None:
    """By its first number, so "under 5" comes before "5-9", and "6 months" before "1 year"."""
    word = _plain(re.sub(r"(?<=\d),(?=\d{3}\b)", "", level))
    if word in ("none", "never", "no", "zero"):
        return (-float("inf"),)
    match = re.search(r"((?<![\w.])-)?\d+(\.\d+)?", word)
    if not match or len(word) > 40:
        return None
    unit = re.search(r"(?<=\d)([km])\b|\b(day|week|month|year|yr)s?\b", word[match.start() :])
    side = -1 if re.search(_BELOW, word) else 1 if re.search(_ABOVE, word) else 0
    side *= not re.search(_SPAN, word)
    return float(match[0]) * (_SIZES[unit[1] or unit[2]] if unit else 1), side


def _grade(level: str) -> Rank | None:
    """A1 or A1.5 to G5, A+ to F, and AAA to D."""
    match = re.fullmatch(r"([A-Za-z])(\1{0,2})(\d(?:\.\d+)?)?([-+]?)", level.strip())
    if not match:
        return None
    return ord(match[1].upper()), -len(match[2]), float(match[3] or 0), "+ -".find(match[4] or " ")


def _series(level: str) -> Rank | None:
    match = re.fullmatch(r"\D*?((?<!\w)-)?(\d+(?:\.\d+)?)\D*", level)
    return (float((match[1] or "") + match[2]),) if match else None


_RANKS: list[tuple[Scale, Callable[[str], Rank | None]]] = [
    ("month", _among(_MONTH)),
    ("weekday", _among(_WEEKDAY)),
    ("rating", _rating),
    *(("words", _among(steps)) for steps in _WORD_SCALES),
    ("period", _period),
    ("band", _band),
    ("grade", _grade),
    ("series", _series),
]


def scale_of(levels: Sequence[str]) -> tuple[Scale, Callable[[str], Rank | None]] | None:
    """The scale that all levels are on but answers such as "don't know", and a level's rank on it.

    A "grade" or a "series", such as "ward 9", may well be no more than a name.
    """
    answers = [level for level in levels if not _NO_ANSWER.fullmatch(_plain(level))]
    spare = len(answers) > 4  # one odd level, such as "ideal", leaves a scale a scale
    for scale, rank in _RANKS if len(answers) > 1 else ():
        if sum(rank(level) is None for level in answers[:20]) > spare:
            continue
        ranked = [level for level in answers if rank(level) is not None]
        # An odd code, such as "A1b" or "A10", belongs among the others, and not after them.
        if scale in ("grade", "series") and re.search(r"\d", "".join({*answers} - {*ranked})):
            continue
        if len(ranked) + spare >= len(answers) and _holds(scale, ranked):
            return scale, rank
    return None


def _holds(scale: Scale, levels: list[str]) -> bool:
    if scale == "band":
        # "1. Under 5" is numbered, and a lone dash may be any code's.
        words = [_plain(level) for level in levels]
        ends = any(re.search(f"{_BELOW}|{_ABOVE}", word) for word in words)
        spans = sum(bool(re.search(_SPAN, word)) for word in words) > len(words) / 2
        times = all(re.search(r"day|week|month|year|^no|^never", word) for word in words)
        return (ends or spans or times) and not all(re.match(r"\d+[.):] ", w) for w in words)
    if scale == "grade":
        return len({level[0] for level in levels}) > 1
    return scale != "series" or len({re.sub(r"-?[\d.]+", "", level) for level in levels}) == 1


def in_own_order(levels: Sequence[str]) -> list[str]:
    """Levels by their scale, and then those that are off it. Without one they stay as they are."""
    if (found := scale_of(levels)) is None:
        return list(levels)
    ranks = {level: rank for level in levels if (rank := found[1](level)) is not None}
    ranked = sorted(ranks, key=ranks.__getitem__)
    if ranked[::-1] == list(ranks) != sorted(ranks, key=natural_order):  # declared, high to low
        ranked.reverse()
    return ranked + [level for level in levels if level not in ranks]
