"""A command as tool calls. Names are looked up, free points and places are chosen, and nothing is changed."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from attrs import evolve

from turnchart.engine import InputError
from turnchart.flows._sld.commands import answers, editing, fitting
from turnchart.flows._sld.commands.finding import AmbiguityError
from turnchart.flows._sld.commands.planner import Planner
from turnchart.flows._sld.commands.reading import read_commands, understand
from turnchart.flows._sld.commands.rehearsal import Rehearsal
from turnchart.flows._sld.commands.values import Command, Plan, Recent, Verb, direct_call
from turnchart.flows._sld.project import Project
from turnchart.flows._sld.project.findings import Survey
from turnchart.flows._sld.telling import bullets

_MOST_FIXES = 40


def plan(project: Project, command: Command, recent: Recent, later: Sequence[Command] = ()) -> Plan:
    """If one of the `later` commands turns out to name nothing, the message was misread, and none of it is planned."""
    it = Planner(Rehearsal(project), command, recent)
    try:
        _VERBS[command.verb](it)
    except AmbiguityError as error:
        return Plan(doubt=error.doubt)
    except InputError as error:
        remedies = (remedy for remedy in _remedies(it, str(error)) if _works(project, remedy, recent))
        return Plan(problem=str(error), remedy=next(remedies, ""))
    subjects, targets = (tuple(item.id for item in items) for items in (it.subjects, it.targets))
    calls = (call,) if (call := direct_call(command)) else it.trial.calls()
    recent = _then(recent, it, is_first=True)
    for at, each in enumerate(later if not all(each.is_plain for each in later) else (), 1):
        try:
            recent = _follow(it.trial, [each], recent)
        except (AmbiguityError, InputError) as error:
            if isinstance(error, InputError) and not each.is_plain:
                return Plan(problem=str(error), failing=at)
            break
    return Plan(calls, subjects, targets, said=tuple(it.said), remedy=it.remedy)


def _follow(trial: Rehearsal, commands: Sequence[Command], recent: Recent) -> Recent:
    for command in commands:
        _VERBS[command.verb](it := Planner(trial, command, recent))
        recent = _then(recent, it)
    return recent


def _then(recent: Recent, it: Planner, *, is_first: bool = False) -> Recent:
    made = (id for id in it.trial.sheet.items if id not in it.sheet.items) if it.trial.sheet.id == it.sheet.id else ()
    subjects = (*(item.id for item in it.subjects), *made)
    mentioned = (*recent.mentioned, *(item.id for item in it.targets), *subjects)
    return evolve(recent, mentioned=mentioned, together=(*(() if is_first else recent.together), *subjects))


def _works(project: Project, remedy: str, recent: Recent) -> bool:
    with suppress(AmbiguityError, InputError):
        _follow(Rehearsal(project), commands := read_commands(remedy), recent)
        return bool(commands)
    return False


def _remedies(it: Planner, problem: str) -> Iterator[str]:
    """What might let a refused command through, likeliest first. Each is tried before it is offered."""
    again = it.command.text
    yield it.remedy
    if not it.joining:
        if problem.startswith("Phase mismatch"):
            for item in it.subjects[:1]:
                ends = (end.item for c in it.sheet.attached(item).values() for end in (c.source, c.target))
                cuts = [
                    f"disconnect {it.name(it.sheet.items[id])} from {it.name(item)}" for id in ends if id != item.id
                ]
                yield "; ".join([*cuts, again])
        return
    above, below = it.joining
    upstream, downstream = (it.name(item) if item.id in it.sheet.items else "" for item in (above, below))
    if problem.startswith("Phase mismatch"):
        for name, phases in ((upstream, below.takes), (downstream, above.takes or above.build.supplies)):
            yield f"make {name} {phases} phase; {again}"
        rest = f"connect {downstream}" if downstream else f"add {it.command.subject.text}"
        yield f"add an HTPN to {upstream}; {rest} to the last HTPN"
        yield (
            f"connect {downstream}, adding what it needs" if downstream else f"{rest}; connect it, adding what it needs"
        )
    elif downstream and not it.sheet.free_ins(below):
        way = it.command.target.point or it.command.subject.point
        yield f"move {downstream} to {f'{way} of ' if way else ''}{upstream}"
    elif downstream and it.sheet.free_outs(above):
        yield f"connect {downstream} to {upstream}"
    elif "Way" in above.properties:
        yield from (f"make {upstream} {ways} way; {again}" for ways in above.kind.settings["Way"].options)
    elif downstream:
        yield f"connect {downstream}, adding what it needs"


def _fix(it: Planner) -> None:
    """Carry out the remedies, each on what the last one left."""
    topic, tried, home = it.values.get("topic"), set[str](), it.sheet.id
    for _ in range(_MOST_FIXES):
        found = [each for each in Survey(it.trial.project).findings() if topic in (None, each.topic)]
        if not (due := next((each for each in found if not each.drastic and each.text not in tried), None)):
            break
        tried.add(due.text)
        mark = it.trial.mark()
        try:
            _follow(it.trial, read_commands(due.remedy), Recent())
        except (AmbiguityError, InputError):
            it.trial.go_back(mark)
    if it.trial.sheet.id != home:
        it.trial.do("set_active_sheet", sheetId=home)
    if left := [each for each in Survey(it.trial.project).findings() if topic in (None, each.topic)]:
        it.say("left_unfixed", lines=answers.listing(left))
    elif not it.trial.has_steps:
        it.say("nothing_to_fix")


def _suppose(it: Planner) -> None:
    trial = Rehearsal(it.project)
    try:
        _follow(trial, understand(it.command.text).commands, it.find.recent)
    except AmbiguityError as error:
        options = ", ".join(option.label for option in error.doubt.options)
        raise InputError(f"{error.doubt.question} Ask again with one of: {options}.") from None
    known = {each.text for each in Survey(it.project).findings()}
    new = [each.text for each in Survey(trial.project).findings() if each.text not in known]
    it.say("answer.supposing", change=it.command.text, lines=bullets(new), none="" if new else "no")
    answers.tell_total(it, trial.project)


def _directly(it: Planner) -> None:
    if it.command.verb == "add_sheet":
        it.trial.add_sheet(**it.values)


_VERBS: dict[Verb, Callable[[Planner], None]] = {
    "add": editing.add,
    "connect": editing.connect,
    "reconnect": editing.reconnect,
    "disconnect": editing.disconnect,
    "delete": editing.delete,
    "replace": editing.replace,
    "move": editing.move,
    "rotate": editing.rotate,
    "lock": editing.lock,
    "unlock": editing.lock,
    "duplicate": editing.duplicate,
    "set": fitting.set_properties,
    "protect": fitting.set_breakers,
    "measure": fitting.set_cables,
    "accept": fitting.accept_feed,
    "fit": fitting.fit,
    "unfit": fitting.unfit,
    "fix": _fix,
    "suppose": _suppose,
    "load": answers.load,
    "unconnected": answers.unconnected,
    "overloads": answers.overloaded,
    "count": answers.count,
    "bill": answers.materials,
    "details": answers.details,
    "tell": answers.tell,
    "options": lambda it: it.trial.do("get_item_property_options", itemName=it.find.library_name()),
    "open_sheet": lambda it: it.trial.do("set_active_sheet", sheetId=it.find.sheet().id),
    "rename_sheet": lambda it: it.trial.do("rename_sheet", sheetId=it.find.sheet().id, name=it.values["name"]),
    "remove_sheet": lambda it: it.trial.do("remove_sheet", sheetId=it.find.sheet().id),
    "add_sheet": _directly,
    "validate": _directly,
    "tidy": _directly,
    "show": _directly,
    "list_sheets": _directly,
    "library": _directly,
}
