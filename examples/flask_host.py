"""A Flask application that calls the blocking engine from its own views. It needs no extra of turnchart.

pip install flask
flask --app examples/flask_host run
"""

import os
import secrets

from flask import Flask, abort, request, session
from shop import Buy, Quote, chart

from turnchart.engine import Engine


def create_app(store: str = "shop.db") -> Flask:
    """A forking server calls this in each worker, so each has an engine of its own on the one store."""
    app = Flask(__name__)
    app.secret_key = os.environ.get("SECRET_KEY") or secrets.token_hex()
    app.config.update(MAX_CONTENT_LENGTH=2**20, SESSION_COOKIE_SAMESITE="Lax")
    services = {Quote: lambda quote, call: 12, Buy: lambda buy, call: app.logger.info("Ordered %r", buy.item)}
    engine = app.extensions["turnchart"] = Engine(chart, services, store=store)

    def visitor() -> str:
        """Your own sign-in goes here. Each visitor has one conversation, named after them."""
        return session.setdefault("visitor", secrets.token_hex())

    @app.get("/chat")
    def read() -> dict:
        return engine.open(visitor(), owner=visitor()).as_json()

    @app.post("/chat")
    def act() -> dict:
        if not request.is_json:  # Another site's form cannot send this type.
            abort(415)
        return engine.send(visitor(), request.get_data(), owner=visitor()).as_json()

    return app
