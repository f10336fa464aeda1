from turnchart.engine import State, Transition
from turnchart.flows.parts._form import Form


def form_step(name: str, form: Form) -> State:
    """One leaf that asks again until its values are good. The chart lists `FillField` among its actions.

    The caller declares the way on: `Transition(form.submit, name, dest, before=form.save)`.
    """
    return State(
        name,
        prompt=form.prompt,
        readers=[form.read],
        transitions=[
            Transition("fill_field", "*", None, before=form.fill),
            Transition(form.submit, "*", None, unless=form.is_valid, before=form.explain),
        ],
    )
