"""The JSON API. It gives the totals that the page shows, and nothing else."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import partial
from http import HTTPStatus
from typing import Any

from pydantic import ValidationError
from pydantic_core import to_json
from tornado.web import Finish

from prospex import Explainer, ProspexError
from prospex.apps.server import api_schema as schema
from prospex.apps.server.api_schema import Operation
from prospex.apps.server.entry import Entry
from prospex.apps.server.openapi import openapi
from prospex.apps.server.pages import Handler

_POLLS, _POLL_SECONDS = 100, 0.05  # five seconds: enough to load a file, too few to build
# Apart from the pages' threads, so that a program's long requests hold up no visitor.
_WORKERS = ThreadPoolExecutor(2)
_EVIDENCE = 'Evidence maps each feature to a text, a number, null, a list of these, or {"not": …}'


def _risk(explainer: Explainer) -> schema.Risk | None:
    if (risk := explainer.card.risk) is None:
        return None
    return schema.Risk(
        is_probability=risk.is_probability,
        positive=None if risk.positive is None else explainer.about.outcome.states[risk.positive],
        own_threshold=risk.threshold,
        threshold_source=risk.threshold_source,
        threshold=explainer.threshold,
    )


class _Json(Handler):
    allowed = "GET, HEAD"

    def reply(self, content: Any, status: int = 200) -> Finish:
        """Write JSON. Raising what it gives ends the request early."""
        self.set_status(status)
        self.set_header("Content-Type", "application/json")
        self.write(to_json(content))
        return Finish()

    def problem(self, status: int, text: str) -> Finish:
        # The text may quote a lone surrogate from the request, which is not valid in JSON.
        return self.reply({"error": text[:2_000].encode(errors="replace").decode()}, status)

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        self.set_header("Allow", self.allowed)
        wrong_method = f"Use {self.allowed.partition(',')[0]} at this address."
        self.problem(
            status_code, wrong_method if status_code == 405 else HTTPStatus(status_code).phrase
        )

    async def explainer(self) -> Explainer:
        entry: Entry = self.details["entry"]
        entry.start()
        for _ in range(_POLLS):  # a saved file is ready in a moment
            if entry.explainer is not None or entry.fault:
                break
            await asyncio.sleep(_POLL_SECONDS)
        if explainer := entry.explainer:
            return explainer
        if entry.fault:
            raise self.problem(503, f"The explainer is broken. {self.service.fault_of(entry)}")
        self.set_header("Retry-After", "2")
        raise self.problem(503, "The explainer is being built. Try again shortly.")


class Refusal(_Json):
    def prepare(self) -> None:
        if self.details["status"] == 401:
            self.set_header("WWW-Authenticate", "Bearer")
        raise self.problem(self.details["status"], self.details["text"])


class Health(_Json):
    def get(self) -> None:
        entries = self.service.entries.values()
        faulty = any(entry.fault or entry.update == "refused" for entry in entries)
        self.reply({"status": "degraded" if faulty or self.service.refusal else "ok"})


class Contract(_Json):
    def get(self) -> None:
        site, names = self.service.site, list(self.service.visible(self.visitor))
        self.reply(openapi(site.title, site.prefix, names, not self.service.gate.admits(None)))


class Catalogue(_Json):
    def get(self) -> None:
        listed = [
            {
                "name": slug,
                "title": entry.title,
                "description": entry.description,
                "status": entry.status,
                "build": entry.explainer and entry.explainer.about.build.id,
                "update": entry.update,
            }
            for slug, entry in self.service.visible(self.visitor).items()
        ]
        self.reply({"explainers": listed})


class Describe(_Json):
    async def get(self) -> None:
        explainer = await self.explainer()
        about, shown = explainer.about, set(schema.Feature.model_fields)
        parts: Any = dict.fromkeys(schema.Described.model_fields, True)
        described = about.model_dump(
            include=parts | {"outcome": shown, "features": {"__all__": shown}}
        )
        described |= {
            "build": about.build.id,
            "built_on": about.build.date,
            "name": self.details["slug"],
            "scores": {name: explainer.using(name).card.scores for name in explainer.models},
            "models": explainer.models,
            "risks": {name: _risk(explainer.using(name)) for name in explainer.models},
            "threshold_is_fixed": explainer.threshold_is_fixed,
        }
        self.reply(described)


class Ask(_Json):
    allowed = "POST"

    async def post(self) -> None:
        operation: Operation = self.details["operation"]
        if len(self.request.body) > schema.MAX_BODY:
            raise self.problem(
                413, f"The body is over {schema.MAX_BODY >> 20} MB. Send less at once."
            )
        try:
            asked = operation.takes.model_validate_json(self.request.body)
        except ValidationError as error:
            fault = error.errors(include_input=False)[0]
            key = ".".join(map(str, fault["loc"][:2])) or "The body"
            status = 400 if fault["type"] == "json_invalid" else 422
            within = len(fault["loc"]) > 2 and fault["loc"][0] in (
                "evidence",
                "queries",
                "first",
                "second",
            )
            raise self.problem(status, f"{key}: {_EVIDENCE if within else fault['msg']}.") from None
        explainer = await self.explainer()
        try:
            model = explainer if asked.model is None else explainer.using(asked.model)
            if asked.threshold is not None:
                model = model.at_threshold(asked.threshold)
            if operation.is_quick:
                found = operation.run(model, asked)
            else:
                work = partial(copy_context().run, operation.run, model, asked)
                found = await asyncio.wrap_future(_WORKERS.submit(work))
            self.reply({"build": model.about.build.id} | found)
        except ProspexError as error:
            self.problem(409, str(error))
