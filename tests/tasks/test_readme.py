import re
from pathlib import Path

from support.post_office import talk


def test_the_opening_task_gives_the_conversation_below_it():
    page = (Path(__file__).parents[2] / "README.md").read_text(encoding="utf-8")
    code, shown = re.search(r"(?s)```python\n(.*?)```\s+```text\n(.*?)```", page).groups()
    exec(code, made := {"__name__": __name__})
    chat = talk(chart=made["chart"], using=made["services"])
    played = []
    for text in re.findall(r"(?m)^> (.*)", shown):
        said = (it.text for it in chat.say(text).messages if it.role != "user" and it.category != "chips")
        played += [f"> {text}", *said]
    assert played == shown.splitlines()
