"""The page around the views: the header, the tabs and the link in the address bar."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

import panel as pn
import param
from panel.viewable import Children

from prospex import Explainer, Visit
from prospex.apps.page import links
from prospex.apps.page.languages import MENU_JS
from prospex.plugin import View, views_for
from prospex.plugins.views.drawing import Drawing
from prospex.plugins.views.failures import log_failure
from prospex.plugins.views.threads import giving_way
from prospex.spec import PluginOptions
from prospex.ui.messages import SHELL, language, view_title
from prospex.ui.styles import BASE_CSS, DOM_JS

# A first visit does without these tabs, so they wait under "More".
_FURTHER_TABS = {"case", "groups", "gaps", "network"}
_MOST_TABS = 5  # as many as fit one row of a phone


@dataclass(frozen=True)
class Surroundings:
    """What a page knows of the site that it is on."""

    site: str = "Prospex"
    home: str | None = None
    logo: str | None = None
    logout: str | None = None
    login: str | None = None
    user: str | None = None
    """A sentence that says who is signed in."""
    footer: str = ""
    slug: str = ""
    tasks: Sequence[tuple[str, str]] = field(default_factory=list)
    """The slug and title of each explainer that the visitor can switch to."""
    languages: dict[str, Any] | None = None
    """The menu of languages."""
    owns_address: bool = False
    """False in a notebook, whose address is not ours to change."""


class _Slot(pn.Column):
    """Holds one view. Whenever that view fails, a short message takes its place."""

    def __init__(self, view: View, visit: Visit) -> None:
        super().__init__(sizing_mode="stretch_width", margin=0)
        self._view, self._visit, self._opened, self._failed = view, visit, False, False

    @property
    def _in_sight(self) -> bool:
        return self._view.place != "tab" or self._visit.view == self._view.name

    def open_if_in_sight(self) -> None:
        if self._in_sight and not self._opened:
            self._opened = True
            self._guarded(self._render)()

    @giving_way()
    def _render(self) -> None:
        with self._visit.wrapping(self._guarded):
            shown = self._view.render(self._visit)
        # Panel would take a bare string for Markdown, and run any HTML in it.
        self.objects = [pn.pane.Str(shown) if isinstance(shown, str) else pn.panel(shown)]

    def _guarded(self, work: Callable[[], None]) -> Callable[[], None]:
        def run() -> None:
            try:
                if self._in_sight and not self._failed:
                    work()
            except Exception as error:
                self.objects = [self._apology(error)]

        return run

    def _apology(self, error: Exception) -> pn.pane.Str:
        self._failed = True
        log_failure(f"The view {self._view.name!r}", error)
        text = SHELL.text("view_failed", title=view_title(self._view.title))
        return pn.pane.Str(text, stylesheets=["pre { font: inherit; white-space: normal; }"])

    def _get_objects(self, *args: Any, **kwargs: Any) -> Any:
        try:  # components make their browser models here, after `render` has returned
            return super()._get_objects(*args, **kwargs)
        except Exception as error:
            with param.discard_events(self):
                self.objects = [self._apology(error)]
            return super()._get_objects(*args, **kwargs)


class Shell(Drawing):
    """One visitor's page."""

    side = Children()
    top = Children()
    tabs = Children()

    _esm = DOM_JS + MENU_JS + Path(__file__).with_name("shell.js").read_text(encoding="utf-8")
    _stylesheets: ClassVar = [BASE_CSS, Path(__file__).with_name("shell.css").read_text("utf-8")]

    def __init__(
        self,
        explainer: Explainer,
        surroundings: Surroundings | None = None,
        views: Sequence[str] | None = None,
        options: PluginOptions | None = None,
    ) -> None:
        explainer = explainer.translated()
        shown = views_for(explainer, views, options)
        tabs = [view for view in shown if view.place == "tab"]
        surroundings = surroundings or Surroundings()
        visit, self._restored = Visit(explainer, surroundings.site), 0
        self._task = surroundings.slug
        self._tab_names = [view.name for view in tabs]
        visit.view = self._first_tab = next(iter(self._tab_names), "")
        build = explainer.about.build
        fixed = vars(surroundings) | {
            "words": SHELL.labels(),
            "language": {"lang": language().tag, "dir": language().direction},
            "build": build.id,
            "buildName": SHELL.text("dated_build" if build.date else "build", **dict(build)),
            "title": explainer.about.title,
            "description": explainer.about.description,
            "models": [(name, card.label) for name, card in explainer.about.models.items()],
            "tabs": [(view.name, view_title(view.title)) for view in tabs],
            "further": sorted(_FURTHER_TABS - {self._first_tab}) * (len(tabs) > _MOST_TABS),
        }
        actions: dict[str, Callable[..., None]] = {
            "restore": self._restore,
            "open": visit.open,
            "model": visit.use_model,
            "compare": visit.compare_models,
        }
        super().__init__(
            visit,
            self._state,
            actions,
            fixed,
            side=[_Slot(view, visit) for view in shown if view.place == "side"],
            top=[_Slot(view, visit) for view in shown if view.place == "top"],
            tabs=[_Slot(view, visit) for view in tabs],
        )

    def _state(self) -> dict[str, Any]:
        visit = self._visit
        if visit.view not in self._tab_names:  # a view asked for a tab that this site hides
            visit.view = self._first_tab
        for slot in (*self.side, *self.top, *self.tabs):
            slot.open_if_in_sight()
        return {
            "view": visit.view,
            "model": visit.explainer.model,
            "compare": visit.side_by_side,
            "pinned": visit.pinned is not None,
            "notice": visit.notice,
            "fragment": links.fragment_of(visit, self._first_tab),
            "whole": links.with_pasted_case(visit, self._first_tab),
            "gesture": visit.gesture,
            "forOtherTasks": links.for_other_tasks(visit, self._first_tab, self._task),
            "restored": self._restored,
        }

    def _restore(self, fragment: str) -> None:
        self._restored += 1
        links.restore(self._visit, fragment, self._tab_names, self._task)
