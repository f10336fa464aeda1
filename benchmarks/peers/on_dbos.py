"""One workflow a turn, whose stored result is the conversation's state. The last result stays in memory."""

import sqlalchemy
from dbos import DBOS
from script import advance

_cellars = []


@DBOS.workflow()
def turn(text, stage, bottle, history):
    return advance(stage, bottle, history, text, _cellars[-1])


def start(path, synchronous, cellar):
    if not path:  # It has no store in memory.
        return None
    engine = sqlalchemy.create_engine(f"sqlite:///{path}")
    settings = f"PRAGMA journal_mode = WAL; PRAGMA synchronous = {synchronous}"
    sqlalchemy.event.listen(engine, "connect", lambda connection, record: connection.executescript(settings))
    database = {"system_database_url": str(engine.url), "system_database_engine": engine}
    DBOS(config={"name": "cellar", "log_level": "ERROR", **database})
    DBOS.launch()
    _cellars.append(cellar)
    kept = {}

    def send(conversation, text):
        kept[conversation] = turn(text, *kept.get(conversation, ("idle", {}, [])))
        return kept[conversation][2][-1]["text"]

    def close():
        DBOS.destroy()
        engine.dispose()

    return lambda turns: [send(*one) for one in turns], close
