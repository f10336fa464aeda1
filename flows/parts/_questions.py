"""Handlers and guards of the yes/no question, and of the limit on asking again."""

from attrs import evolve

from turnchart.engine import Guard, Reader, Reading, Turn
from turnchart.flows.parts._answers import read_answer


def answer_reader(yes: str, no: str) -> Reader:
    """Reads a yes or a no as these actions, and doubt as `unsure`. Neither "yes, but..." nor "yes?" is a yes."""

    def read(turn: Turn, text: str) -> Reading:
        answer = read_answer(text)
        if answer is None or (answer.kind == "yes" and answer.rest):
            return None
        if answer.kind == "yes" and text.rstrip().endswith("?"):
            return "unsure"
        return {"yes": yes, "no": no, "unsure": "unsure"}[answer.kind]

    return read


def count_miss(turn: Turn) -> Turn:
    return evolve(turn, misses=turn.misses + 1).ask_again()


def asked_again(times: int) -> Guard:
    def asked_enough(turn: Turn) -> bool:
        return turn.misses >= times

    return asked_enough
