"""Finding a wine's details with a model: from a web search where the provider has one, or else from what it knows."""

from datetime import date
from typing import Any

from attrs import evolve, frozen

from turnchart.engine import Call, ServiceError
from turnchart.engine.models import Completion, Gateway, Prompt
from turnchart.flows._wine.effects import Enrich
from turnchart.flows._wine.models.details import Details, SourcedDetails, checked
from turnchart.flows._wine.models.fields import Preview
from turnchart.flows._wine.values import Enrichment

_SEARCH = """\
Search the web for the `wine`, in its own vintage, and write short notes that cite the pages you used.
Cover its background, taste, food pairings, making, appellation, blend, alcohol, drinking window, body, tannin, acidity
and sweetness. Give each critic's score out of 100 on its own line, with the critic's name, and the average price of a
bottle with its currency. Leave out whatever you do not find."""

_FIELDS = """\
Each text is two or three sentences, with no scores or prices. Alcohol is in percent. The drinking window is in calendar
years, and its maturity is as of `today`. Your confidence is from 0 to 100. For whatever you do not know, a text is
"unknown" and anything else is null."""

_EXTRACT = f"""\
Describe the `wine` from the search `notes` alone. Give each score and price the number of the one of `sources` that it
came from, and name each critic as the notes do. A currency is an ISO 4217 code.
{_FIELDS}"""

_INFER = f"""\
Describe the `wine` from what you know of it, its producer and its region. If you do not know it, invent nothing.
{_FIELDS}"""


@frozen
class Researcher:
    gateway: Gateway

    def __call__(self, effect: Enrich, call: Call) -> Enrichment:
        wine, year = effect.wine, date.fromisoformat(effect.today).year
        known = ("producer", "wine_name", "vintage", "type", "region", "country")
        data: dict[str, Any] = {"wine": {name: getattr(wine, name) for name in known}, "today": effect.today}
        notes = self._search(data, call)
        shape: type[Details]
        if notes.sources:
            # A second request, since providers do not cite their sources in an answer that is held to a schema.
            pages = [{"number": n, "url": page.url, "title": page.title} for n, page in enumerate(notes.sources, 1)]
            prompt, shape = Prompt(_EXTRACT, {**data, "notes": notes.text, "sources": pages}), SourcedDetails
            sources = ("a model's web search", *(page.url for page in notes.sources))
        else:
            prompt, shape = Prompt(_INFER, data), Details
            sources = (f"inference by the model {self.gateway.model(1)}, not checked against any source",)
        preview = Preview(shape, lambda details: checked(details, wine, year, notes), call)
        found = checked(self.gateway.ask(prompt, shape, call, on_field=preview.hear), wine, year, notes)
        if evolve(found, confidence=0.0) == Enrichment():
            raise ServiceError("enrichment_error", "The model gave no usable details.")
        found = evolve(found, sources=sources)
        preview.settle(found)
        return found

    def _search(self, data: dict[str, Any], call: Call) -> Completion:
        """Notes from the first tier that can search, but never the third, which runs only on request."""
        tier = next((tier for tier in (1, 2) if self.gateway.can_search(tier)), None)
        if tier is None:
            return Completion("")
        try:
            return self.gateway.search(Prompt(_SEARCH, data, tier=tier), call)
        except ServiceError as error:
            # An account may lack the search that its model has. A passing fault is for the user to retry.
            if error.retryable or error.type != "server_error":
                raise
            return Completion("")
