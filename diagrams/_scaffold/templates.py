"""The fixed text of the three files."""

CHART = '''\
"""The states of the conversation, and the ways between them."""

from turnchart.engine import {imports}

import {name}_handlers as handlers

{states}

{transitions}

{chart}
'''

HANDLERS = '''\
"""What the conversation says, remembers and does.

A handler takes the turn and returns a changed copy, for example
`turn.set(name="Ada").say("Nice to meet you.")`. It touches nothing else.
"""

from attrs import frozen
{imports}
{wording}


@frozen
class Context:
    """What a conversation remembers. Give each field a default."""
{fields}{definitions}'''

HANDLER = """

def {name}(turn: Turn[Context]) -> Turn[Context]:
    return turn
"""

GUARD = """

def {name}(turn: Turn[Context]) -> bool:
    return turn.context.{name}
"""

EFFECT = '''

@frozen
class {kind}(Effect[None]):
    """A request for outside work. Its fields are filled from the context."""


{signature}
    """Do the work. Returning leads to `done`, and raising ServiceError to `failed`."""
'''

SERVICES = """

def services(setup: Setup) -> Services:
{table}
"""

TEST = '''\
"""Every way on that can be reached leads where the diagram says."""

import pytest
from turnchart.engine.testing import Driver

from {name} import chart

# A step is a method of the Driver, with its arguments.
Steps = list[tuple[str] | tuple[str, object]]

{routes}


@pytest.mark.parametrize(("steps", "state"), ROUTES)
def test_the_steps_lead_to_the_state(steps: Steps, state: str) -> None:
    # With no service, an effect waits for `resolve` or `fail`.
    user = Driver(chart, dict.fromkeys(chart.effects.values()))
    for method, *arguments in steps:
        getattr(user, method)(*arguments)
    assert user.state == state
'''
