import uuid
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from support.web import PATIENCE, Tab, chromium, serving
from support.web_shop import Shop
from turnchart.hosts.web import create_app
from turnchart.machines import wine


@pytest.fixture(autouse=True, scope="session")
def _the_web_extra():
    for module in ("starlette", "sse_starlette", "ag_ui", "httpx"):
        pytest.importorskip(module, reason="needs the web extra and httpx")


def user_of(request):
    return request.headers.get("x-user") or request.cookies.get("user")


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """A host with the app mounted twice: as it comes at /in/chat, and with the inspector at /debug."""
    from starlette.applications import Starlette
    from starlette.routing import Mount

    store = tmp_path_factory.mktemp("web") / "store.db"
    shop = Shop(store)
    plain = create_app(shop.engine, wine.chart, owner=user_of, store=store, origins=["https://friend.example"])
    debug = create_app(shop.engine, owner=user_of, store=store, inspect=True)
    with shop.engine, serving(Starlette(routes=[Mount("/in/chat", plain), Mount("/debug", debug)])) as url:
        yield SimpleNamespace(url=url, shop=shop, store=store)
        plain.close()
        debug.close()


@pytest.fixture
def shop(site):
    site.shop.go.clear()
    site.shop.bought.clear()
    yield site.shop
    site.shop.go.set()


@pytest.fixture
def client_for(site):
    import httpx

    with ExitStack() as stack:

        def make(user=None, base=f"{site.url}/in/chat"):
            headers = {"x-user": user or uuid.uuid4().hex}
            # Plain HTTP needs no certificates, which are slow to load.
            options = {"timeout": PATIENCE, "trust_env": False, "verify": False}
            return stack.enter_context(httpx.Client(base_url=base, headers=headers, **options))

        yield make


@pytest.fixture
def client(client_for):
    return client_for()


@pytest.fixture
def chat(client, shop):
    """The address of a new conversation with the shop."""
    return f"/api/shop/conversations/{client.post('/api/shop/conversations').json()['conversation']}"


@pytest.fixture(scope="module")
def browser():
    # Playwright keeps an event loop running on this thread, so it must not outlast the tests that use it.
    with chromium() as browser:
        yield browser


@pytest.fixture
def locale():
    """The browser's, for a module to override."""


@pytest.fixture
def visit(browser, site, locale):
    """Opens a tab, as one user. No tab may raise, breach its policy or ask another site for anything."""
    tabs, user = [], uuid.uuid4().hex
    context = browser.new_context(reduced_motion="reduce", locale=locale)
    context.add_cookies([{"name": "user", "value": user, "url": site.url}])

    def open_tab(url, viewport=None):
        tabs.append(tab := Tab(context.new_page(), user))
        if viewport:
            tab.page.set_viewport_size(viewport)
        tab.page.goto(url)
        return tab

    yield open_tab
    context.close()
    assert [fault for tab in tabs for fault in tab.faults] == []
    assert all(url.startswith(("http://127.0.0.1:", "file:")) for tab in tabs for url in tab.requested)
