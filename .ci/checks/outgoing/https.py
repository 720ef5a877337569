"""Calls a loopback HTTPS server, with and without its authority in the trust store."""

import json
import os
import ssl
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import trustme
from instance import demo


@contextmanager
def https_server(certificate: trustme.LeafCert) -> Iterator[tuple[str, list[str]]]:
    """Its address, and the method of each request that reaches it."""
    methods: list[str] = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            methods.append(self.command)
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.send_response(401 if self.command == "GET" else 204)
            self.send_header("Content-Length", "0")
            self.end_headers()

        do_POST = do_GET

        def log_message(self, *_: object) -> None:
            pass

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    certificate.configure_cert(context)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"https://127.0.0.1:{server.server_port}", methods
        server.shutdown()


def call(certificate: trustme.LeafCert, trusted: trustme.CA) -> tuple[set[str], list[str]]:
    """The methods that reached the server, and what Axiom said of a source and of a webhook."""
    with (
        https_server(certificate) as (url, methods),
        trusted.cert_pem.tempfile() as store,
        demo({**os.environ, "SSL_CERT_FILE": store}) as axiom,
    ):
        axiom.call("/api/v1/secrets", {"name": "TOKEN", "value": "made-up-token"})
        source = {
            "id": "work",
            "name": "Work",
            "sourceType": "jira",
            "baseUrl": url,
            "secretName": "TOKEN",
            "configuration": {"projects": ["WEB"], "email": "ana@example.com"},
        }
        connection = axiom.call("/api/v1/event-sources/test", source)
        routing = [{"type": "webhook", "url": url}]
        subscription = axiom.call("/api/v1/subscriptions", {"name": "Hook", "routing": routing})
        event = axiom.call("/api/v1/stream/events")["items"][0]
        path = f"/api/v1/subscriptions/{subscription['id']}/test"
        trial = axiom.call(path, {"eventId": event["id"]})
        return set(methods), [connection["message"], json.dumps(trial)]


def main() -> None:
    authority = trustme.CA()
    genuine = authority.issue_cert("127.0.0.1")
    methods, said = call(genuine, authority)
    assert methods == {"GET", "POST"}, said

    for certificate, trusted in [
        (genuine, trustme.CA()),
        (authority.issue_cert("another.example"), authority),
    ]:
        methods, said = call(certificate, trusted)
        assert not methods, f"{methods} reached a server that is not trusted"
        assert all("certificate" in it for it in said), said
    print("A trusted server is called; an unknown authority and a wrong name are refused.")


main()
