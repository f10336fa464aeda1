from turnchart.engine import State, Transition
from turnchart.flows.parts._form import Form
from turnchart.flows.parts._form_secrets import secrets_of


def form_step(name: str, form: Form) -> State:
    """One leaf that asks again until its values are good. The chart lists `FillField` among its actions.

    The caller declares the way on: `Transition(form.submit, name, dest, before=form.save)`.
    """
    secrets = secrets_of(form)
    sentences = [it for field in form.fields for it in (field.label, field.help) if it and it[0].isupper()]
    return State(
        name,
        on_enter=form._begin,
        on_exit=[form._leave] if secrets else [],
        secrets=secrets,
        prompt=form.prompt,
        says=[*(f"{form.name}.{field.name}" for field in form.fields), *sentences],
        readers=[form.read],
        transitions=[
            Transition("fill_field", "*", None, before=form.fill),
            Transition("go_back", "*", None, form._has_previous, before=form._go_back),
            Transition(form.submit, "*", None, unless=form.is_valid, before=form.explain),
        ],
    )
