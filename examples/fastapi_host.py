"""A FastAPI application with the wine assistant mounted at /chat. Each visitor has a cellar of their own.

pip install fastapi itsdangerous
uvicorn --app-dir examples fastapi_host:app
"""

import os
import secrets

from fastapi import FastAPI, Request
from fastapi.responses import RedirectResponse
from starlette.middleware.sessions import SessionMiddleware

from turnchart.hosts.web import create_app
from turnchart.machines.wine import chart


async def visitor(request: Request) -> str | None:
    return request.session.get("visitor")


chat = create_app(chart, owner=visitor, store="cellars.db")
app = FastAPI(lifespan=chat.lifespan)
app.add_middleware(SessionMiddleware, secret_key=os.environ.get("SECRET_KEY") or secrets.token_hex())
app.mount("/chat", chat)


@app.get("/")
async def sign_in(request: Request) -> RedirectResponse:
    """Your own sign-in goes here."""
    request.session.setdefault("visitor", secrets.token_hex())
    return RedirectResponse("/chat/")
