"""A chart: the whole definition of one kind of conversation. It holds no conversation, and is safe to share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic

import attrs
import transitions as pytransitions

from turnchart.engine._chart import machine
from turnchart.engine._chart.actions import Action, Signal, SubmitImage, SubmitText, action_of, type_of, validate
from turnchart.engine._chart.effects import Effect, MatchText, ReadText
from turnchart.engine._chart.hierarchy import Hierarchy, Node
from turnchart.engine._chart.locales import Locales
from turnchart.engine._chart.migration import Migration, check_chain, check_fallback, check_targets
from turnchart.engine._chart.states import ENGINE_TRIGGERS, State, Transition
from turnchart.engine._chart.turn import C, Reader, Saying, say
from turnchart.engine._chart.wording import ENGINE_WORDING, Wording, is_literal
from turnchart.engine._codec import to_json
from turnchart.engine._errors import ChartError, InputError

if TYPE_CHECKING:
    from turnchart.engine._services import OwnerData, Services, Setup

ENGINE_ACTIONS = ("submit_text", "retry", "cancel_request")
"""Every chart knows these, since the engine itself may have a use for them."""


@attrs.frozen
class NoContext:
    pass


class Chart(Generic[C]):
    """Raises ChartError, naming the state or transition, if the declaration is bad.

    - `context`: an attrs class with a default for every field; what a conversation remembers.
    - `actions`: classes for the triggers that carry a payload. `aliases` gives an action a second name.
    - `signals`: classes for the triggers that only the host can fire.
    - `unmistakable`: actions that a model may never choose for the user, such as one that destroys data.
    - `commands`: a reader that hears text in every state, before the state's own readers.
    - `locales`: wording by language tag. The `locale` fact chooses one, and `wording` has whatever it lacks.
    - `version`, `migrations`: how stored conversations follow a change. Those that cannot go to the state `fallback`.
    - `services`, `data`: build the default services, and the owner's data for `import` and `export`.
    """

    def __init__(
        self,
        name: str,
        states: Iterable[State[C] | str | Mapping[str, Any]],
        transitions: Iterable[Transition[C] | Mapping[str, Any] | Sequence[Any]] = (),
        *,
        initial: str | None = None,
        context: type[C] = NoContext,  # type: ignore[assignment]
        actions: Iterable[type[Action]] = (),
        aliases: Mapping[str, str] | None = None,
        unmistakable: Iterable[str] = (),
        commands: Reader[C] | None = None,
        wording: Wording | None = None,
        version: int = 1,
        migrations: Sequence[Migration] = (),
        fallback: str | None = None,
        services: "Callable[[Setup], Services] | None" = None,
        data: "Callable[[Setup], OwnerData] | None" = None,
        signals: Iterable[type[Signal]] = (),
        locales: Mapping[str, Wording] | None = None,
    ) -> None:
        root = State(name, children=states, transitions=transitions, initial=initial)
        if not root.children:
            raise ChartError(f"Chart {name!r} has no states. Declare at least one.")
        self.name, self.version, self.context = name, version, context
        self.commands, self.services, self.data = commands, services, data
        self.hierarchy = Hierarchy(root)
        self.wording: Wording = {**ENGINE_WORDING, **(wording or {})}
        self.locales = Locales(f"Chart {name!r}", self.wording, locales or {})
        self.aliases = dict(aliases or {})
        self.unmistakable = frozenset(unmistakable)
        self.declared_actions = {type_of(kind): kind for kind in actions}
        self.signals = {type_of(kind): kind for kind in signals}
        not_actions = ENGINE_TRIGGERS | self.signals.keys()
        triggers = [edge.trigger for edge in self.hierarchy.edges if edge.trigger not in not_actions]
        typed: dict[str, type[Action]] = {
            "submit_text": SubmitText,
            "submit_image": SubmitImage,
            **self.declared_actions,
        }
        self.actions: dict[str, type[Action]] = {
            trigger: typed.get(trigger, Action) for trigger in (*triggers, *ENGINE_ACTIONS, *self.declared_actions)
        }
        self.effects: dict[str, type[Effect]] = {ReadText.__name__: ReadText}
        self._check_names()
        self._check_signals()
        for node in self.hierarchy.leaves():
            self._add_effects(node)
            self._check_chips(node)
        for node in self.hierarchy.nodes.values():
            self._add_intents(node)
        self._check_wording()
        check_chain(f"Chart {name!r}", version, migrations)
        self.migrations, self.fallback = sorted(migrations, key=lambda migration: migration.version), fallback
        if migrations:
            check_targets(f"Chart {name!r}", self.migrations[-1], self.hierarchy, self.effects)
        if fallback is not None:
            check_fallback(f"Chart {name!r}", fallback, self.hierarchy)

    def __repr__(self) -> str:
        return f"<Chart {self.name}>"

    @cached_property
    def machine(self) -> pytransitions.Machine:
        return machine.flat(self.hierarchy)

    def parse(self, action: Mapping[str, Any]) -> Action:
        """The typed action, under its main name. Raises InputError."""
        name = action.get("type")
        if isinstance(name, str) and name in self.aliases:
            action = {**action, "type": self.aliases[name]}
        return validate(self.actions, action)

    def translate(self, locale: str | None, text: str, /, **params: Any) -> str:
        """`Turn.translate`, for a host that has the `locale` fact."""
        return self.locales.language({"locale": locale}).translate(text, to_json(params))

    def untranslated(self) -> dict[str, list[str]]:
        """For each locale, the keys, sentences and labels that it lacks, as far as the declaration shows them."""
        from turnchart.engine._chart.untranslated import untranslated

        return untranslated(self.hierarchy, self.locales)

    def _check_names(self) -> None:
        where = f"Chart {self.name!r}"
        if not attrs.has(self.context) or any(field.default is attrs.NOTHING for field in attrs.fields(self.context)):
            raise ChartError(f"{where} needs as its context an attrs class with a default for every field.")
        for name in (*self.aliases.values(), *self.unmistakable):
            if name not in self.actions:
                raise ChartError(f"{where} names the action {name!r}, which no transition has as its trigger.")
        for name, kind in self.declared_actions.items():
            if name in ENGINE_TRIGGERS:
                raise ChartError(f"{where} declares an action {name!r}, which only the engine may fire. Rename it.")
            for taken in {"id", "turn"} & kind.model_fields.keys():
                raise ChartError(f"Action {name!r} has a field {taken!r}, which every action reserves. Rename it.")

    def _check_signals(self) -> None:
        for name, kind in self.declared_actions.items():
            if issubclass(kind, Signal):
                raise ChartError(f"Chart {self.name!r} lists the signal {name!r} as an action. Move it to `signals`.")
        triggers = {edge.trigger for edge in self.hierarchy.edges}
        for name, kind in self.signals.items():
            if not issubclass(kind, Signal) or name in (*self.actions, *self.aliases, *ENGINE_TRIGGERS):
                raise ChartError(f"The signal {name!r} must be a subclass of Signal, with a name that no action has.")
            if name not in triggers:
                raise ChartError(
                    f"Chart {self.name!r} lists the signal {name!r}, which no transition has as its trigger."
                )

    def _add_effects(self, node: Node) -> None:
        for kind in node.effects:
            if not hasattr(kind, "__attrs_attrs__"):
                raise ChartError(f"Effect {kind.__name__} of state {node.path!r} must be an attrs class. Add @frozen.")
            if self.effects.setdefault(kind.__name__, kind) is not kind:
                raise ChartError(f"State {node.path!r} has a second effect class named {kind.__name__}. Rename one.")
        if isinstance(node.state.effect, type):
            needed = (field.name for field in attrs.fields(node.state.effect) if field.default is attrs.NOTHING)
            self._check_context_has(needed, f"The effect of state {node.path!r}")

    def _add_intents(self, node: Node) -> None:
        if not node.state.intents:
            return
        self.effects[MatchText.__name__] = MatchText
        if len({intent.label for intent in node.intents}) < len(node.intents):
            raise ChartError(f"State {node.path!r} has two intents with one label. Rename one.")
        for intent in node.state.intents:
            try:
                self.parse(action_of(intent.action, intent.label, self.actions))
            except InputError as error:
                raise ChartError(
                    f"The intent {intent.label!r} of state {node.path!r} cannot be taken: {error}"
                ) from None

    def _check_chips(self, node: Node) -> None:
        taken = {edge.trigger for edge in self.hierarchy.edges_from(node.path)} & self.actions.keys()
        for chip in node.state.chips:
            if chip.action not in taken:
                raise ChartError(
                    f"State {node.path!r} offers a chip for {chip.action!r}, which no transition takes from there. "
                    "Add one, or remove the chip."
                )

    def _check_wording(self) -> None:
        for node in self.hierarchy.nodes.values():
            state, where = node.state, f"state {node.path!r}" if node.path else f"chart {self.name!r}"
            keys = (say(key) for key in state.says if not is_literal(key))
            self._check_sayings([node.prompt], f"The prompt of {where}")
            self._check_sayings([*state.on_enter, *state.on_exit, *keys], f"A handler of {where}")
        for edge in self.hierarchy.edges:
            self._check_sayings([*edge.transition.before, *edge.transition.after], f"Transition {edge}")

    def _check_sayings(self, handlers: Iterable[object], user: str) -> None:
        for saying in handlers:
            if isinstance(saying, Saying):
                if not (saying.key in self.wording or is_literal(saying.key) or saying.category == "error"):
                    raise ChartError(f"{user} says {saying.key!r}. Add that key to the wording.")
                self._check_context_has(saying.from_context, user)

    def _check_context_has(self, names: Iterable[str], user: str) -> None:
        for name in names:
            if not hasattr(self.context(), name):
                raise ChartError(f"{user} needs {name!r}. Add that field to the context, {self.context.__name__}.")
