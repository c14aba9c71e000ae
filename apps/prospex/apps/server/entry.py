"""One explainer of a site: how it is made, on what terms, and which build is served."""

import logging
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from contextvars import Context
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from prospex import Explainer, ProspexError
from prospex.apps.page.warming import warm_up
from prospex.apps.server.site import Audience
from prospex.apps.server.stamps import stamps
from prospex.plugin import Progress, views_for
from prospex.spec import PluginOptions, Translations, heading_of
from prospex.ui.messages import SERVER, own_words

log = logging.getLogger("prospex.updates")

# Seconds until a failure is tried again unasked. The wait doubles, as most causes need a person.
_FIRST_WAIT, _LONGEST_WAIT = 10, 3600


@dataclass(frozen=True)
class Terms:
    """What a site asks of an explainer. A change to these needs no new build."""

    words: Mapping[str, str] = field(default_factory=dict)
    views: list[str] | None = None
    options: PluginOptions = field(default_factory=dict)
    min_group: int = 1
    threshold: float | None = None

    def applied(self, built: Explainer, origin: str) -> Explainer:
        """The explainer as visitors get it, ready to answer at once."""
        if built.about.min_group < self.min_group:  # its states and tables reflect smaller groups
            raise ProspexError(
                f"{origin} was built with min_group = {built.about.min_group}, and the "
                f"site asks for {self.min_group}. Build it again with that, or list its spec."
            )
        explainer = built.reworded(**self.words)
        if self.threshold is not None:
            explainer = _with_fixed_threshold(explainer, self.threshold)
        views_for(explainer, self.views, self.options)  # a fault shows now, not at the first visit
        warm_up(explainer)
        return explainer

    def allow(self, served: Served) -> bool:
        """Whether what was served on other terms breaks none of the limits in these."""
        large_enough = served.explainer.about.min_group >= self.min_group
        return large_enough and self.threshold in (None, served.terms.threshold)


def _with_fixed_threshold(explainer: Explainer, threshold: float) -> Explainer:
    """A value from 0 to 1 is for the models with probabilities, if there are any."""
    risks = {name: card.risk for name, card in explainer.about.models.items()}
    movable = {name: risk for name, risk in risks.items() if risk and risk.thresholds}
    fitting = [name for name, risk in movable.items() if risk.is_probability == (0 < threshold < 1)]
    try:
        chosen = explainer.using([*fitting, *movable, explainer.model][0])
        return chosen.at_threshold(threshold, fixed=True).using(explainer.model)
    except ProspexError as error:
        raise ProspexError(f"threshold: {error}") from None


@dataclass(eq=False)
class Job:
    """Loading or building an explainer from some files, as they are now."""

    origin: str
    """The saved file, or the spec and its task."""
    make: Callable[[Progress], Explainer]
    files: Sequence[Path] = ()
    recipe: str = ""
    """Whatever else decides the result."""
    is_slow: bool = False
    step: str = "Waiting to start"
    done: float = 0.0
    is_dropped: bool = False

    def __post_init__(self) -> None:
        self._stamps, self._lock = stamps(self.files), threading.Lock()
        self._built: Explainer | None = None

    def repeats(self, other: Job) -> bool:
        """Whether both would give the same."""
        own = self.origin, self.recipe, self._stamps
        return own == (other.origin, other.recipe, other._stamps)

    @property
    def is_stale(self) -> bool:
        """Whether a file has changed since, and so may have been read half written."""
        return stamps(self.files) != self._stamps

    def result(self, progress: Progress | None = None) -> Explainer:
        """The explainer, which is made only once. A job that is dropped stops at its next step."""

        def report(step: str, done: float) -> None:
            if self.is_dropped:
                raise ProspexError("A newer build has taken over.")
            self.step, self.done = step, done
            if progress:
                progress(step, done)

        with self._lock:
            if self._built is None:
                self._built = self.make(report)
                report("Getting ready", 1.0)
            return self._built


class Served(NamedTuple):
    """An explainer that is being served, and where it came from."""

    job: Job
    terms: Terms
    explainer: Explainer

    @classmethod
    def of(cls, job: Job, terms: Terms, progress: Progress | None = None) -> Served:
        """Run a job, if it has not been run, and apply the terms."""
        return cls(job, terms, terms.applied(job.result(progress), job.origin))

    def looks_like(self, other: Served) -> bool:
        """Whether a page would be the same with either."""
        builds = self.explainer.about.build.id, other.explainer.about.build.id
        return builds[0] == builds[1] and self.terms == other.terms


class _Failure(NamedTuple):
    text: str = ""
    wait: float = 0.0
    earliest: float = 0.0
    """When a visitor may have it tried again. Rests last as long as tries, to leave time over."""
    due: float = 0.0


@dataclass(eq=False)
class Entry:
    """One explainer, as the files list it now. An earlier build may stand in for it."""

    name: str
    job: Job
    terms: Terms = field(default_factory=Terms)
    listed_title: str = ""
    listed_description: str = ""
    listed_translations: Translations = field(default_factory=dict)
    listing: str = ""
    """The name that it shares with the other tasks of its spec."""
    other_name: str = ""
    """What it was called when its spec had another number of tasks."""
    spec_file: Path | None = None
    hides_tasks: bool = False
    """Whether it stands for a spec that is too broken to tell its tasks."""
    group: str = ""
    """The heading that it is listed under."""
    family: str = ""
    """Those with the same one share a Task menu."""
    audience: Audience = field(default_factory=Audience)
    is_public: bool = False
    is_wanted: bool = False
    """Whether it is kept built even while nobody is waiting."""
    served: Served | None = None

    def __post_init__(self) -> None:
        self._failure, self._busy = _Failure(), threading.Lock()

    @property
    def explainer(self) -> Explainer | None:
        """What answers now."""
        return self.served.explainer if self.served else None

    @property
    def title(self) -> str:
        """Its own title, or until that is known, the best that the listing gives."""
        if self.explainer:
            return self.explainer.about.title
        return self.terms.words.get("title") or self.listed_title or heading_of(self.name)

    @property
    def description(self) -> str:
        """A line for the home page."""
        if self.explainer is None:
            return self.terms.words.get("description", self.listed_description)
        about, noun = self.explainer.about, self.explainer.translated().about.noun
        return about.description or SERVER.text("description", rows=about.rows, noun=noun)

    def shown(self, text: str) -> str:
        """Its title, description or heading, in the language in force."""
        built = self.explainer.about.translations if self.explainer else {}
        return own_words(text, self.listed_translations | built)

    @property
    def fault(self) -> str:
        """Why nothing is served, if that is so."""
        return "" if self.served else self._failure.text

    @property
    def status(self) -> Literal["ready", "building", "broken"]:
        """Whether it answers."""
        return "ready" if self.served else "broken" if self.fault else "building"

    @property
    def update(self) -> Literal["building", "refused"] | None:
        """Why an earlier build stands in for what the files now say, if one does."""
        if self.served is None or self._is_current:
            return None
        return "refused" if self._failure.text else "building"

    @property
    def is_busy(self) -> bool:
        """Whether it is being loaded or built at this moment."""
        return self._busy.locked()

    @property
    def is_due(self) -> bool:
        """Whether it is time to call `prepare`."""
        if self._is_current or self.is_busy or time.monotonic() < self._failure.due:
            return False
        return self.is_wanted and not (self.served and self.job.is_stale)

    @property
    def _is_current(self) -> bool:
        return self.served is not None and self.served[:2] == (self.job, self.terms)

    def prepare(self, progress: Progress | None = None) -> None:
        """Build or load it now, unless that is done or under way. A failure is kept."""
        if self._is_current or not self._busy.acquire(blocking=False):
            return
        self.is_wanted, started = True, time.monotonic()
        try:
            served = Served.of(self.job, self.terms, progress)
            if not self._is_overtaken:
                self.served, self._failure = served, _Failure()
                if progress is None:
                    log.info("%s: serving build %s", self.name, served.explainer.about.build.id)
        except Exception as error:
            if not self._is_overtaken:  # with `progress`, someone is watching, and will be told
                self._fail(error, time.monotonic() - started, is_watched=progress is not None)
        finally:
            self._busy.release()

    @property
    def _is_overtaken(self) -> bool:
        return self.job.is_dropped or bool(self.served and self.job.is_stale)

    def _fail(self, error: Exception, seconds: float, *, is_watched: bool) -> None:
        known, last, now = isinstance(error, ProspexError), self._failure, time.monotonic()
        text = "Something went wrong while it was built. The server's log has the details."
        text = str(error) if known else text
        if text != last.text and not (known and is_watched):
            what = "keeps its last good build" if self.served else "is not available"
            log.error("%s %s: %s", self.name, what, text, exc_info=None if known else error)
        wait = min(max(_FIRST_WAIT, 2 * last.wait), _LONGEST_WAIT)
        self._failure = _Failure(text, wait, now + seconds, now + seconds + wait)

    def start(self, *, again: bool = False) -> None:
        """Prepare it in the background for someone who waits; with `again`, after a failure too."""
        self.is_wanted = True
        if again and self.fault:
            self._failure = self._failure._replace(due=self._failure.earliest)
        if self.served is None and self.is_due:
            # In a context of its own, as the result is for every language.
            threading.Thread(target=self.prepare, daemon=True, context=Context()).start()

    def succeed(self, old: Entry) -> None:
        """Take over from the entry that the files listed before, which is left as it is."""
        self.is_wanted |= old.is_wanted
        if self.job.repeats(old.job):
            self.job = old.job
            self._failure = old._failure if self.terms == old.terms else _Failure()
        last = old.served
        # People who are let in to see another source are not shown the one before it.
        if last is None or (last.job.origin != self.job.origin and self._readers != old._readers):
            return
        self.served = last if self.terms.allow(last) else None
        if self.terms != last.terms:
            with suppress(ProspexError):  # `prepare` reports it
                self.served = Served.of(last.job, self.terms)

    @property
    def _readers(self) -> object:
        audience = self.audience
        return (audience.users, audience.groups) if audience.is_stated else self.is_public
