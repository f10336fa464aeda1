"""A relay on loopback in front of the tests' PostgreSQL, which can lose an answer and then stay down."""

import select
import socket
import threading
from contextlib import suppress
from urllib.parse import urlsplit


class Proxy:
    def __init__(self, location):
        parts = urlsplit(location)
        self._server = parts.hostname, parts.port or 5432
        self._listener = socket.create_server(("127.0.0.1", 0))
        place = f"{parts.netloc.rpartition('@')[0]}@127.0.0.1:{self._listener.getsockname()[1]}"
        self.location = parts._replace(netloc=place, query=f"sslmode=disable&{parts.query}").geturl()
        self.is_down = False
        self.fails_after = None
        """Once the server has answered a statement that holds these bytes, drop the answer and go down."""
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        self.is_down = True
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                threading.Thread(target=self._relay, args=self._listener.accept()[:1], daemon=True).start()

    def _relay(self, client):
        is_doomed = False
        with suppress(OSError), client, socket.create_connection(self._server) as server:
            while not self.is_down:
                for source in select.select([client, server], [], [], 0.05)[0]:
                    if not (data := source.recv(2**16)) or self.is_down:
                        return
                    if source is server and is_doomed:
                        self.is_down = True
                        return
                    if source is client and self.fails_after and self.fails_after in data:
                        is_doomed, self.fails_after = True, None
                    (server if source is client else client).sendall(data)
