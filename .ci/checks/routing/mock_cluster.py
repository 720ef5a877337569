"""librdkafka's mock cluster, and a front for it that demands TLS and a SASL login."""

import ctypes
import socket
import ssl
import struct
import threading
from contextlib import suppress
from importlib.metadata import files
from typing import BinaryIO

import trustme
from scramp import ScramException, ScramMechanism

PRODUCE, METADATA, SASL_HANDSHAKE, API_VERSIONS, SASL_AUTHENTICATE = 0, 3, 17, 18, 36
LOGIN_REFUSED = 58


class MockCluster:
    """Through the C interface, since Python's cannot create a topic or plant an error."""

    def __init__(self, brokers: int) -> None:
        [file] = [it for it in files("confluent-kafka") or [] if it.name.startswith("librdkafka-")]
        self.library = library = ctypes.CDLL(str(file.locate()))
        library.rd_kafka_new.restype = library.rd_kafka_mock_cluster_new.restype = ctypes.c_void_p
        library.rd_kafka_mock_cluster_bootstraps.restype = ctypes.c_char_p
        client = library.rd_kafka_new(0, None, ctypes.create_string_buffer(512), 512)
        self.handle = ctypes.c_void_p(
            library.rd_kafka_mock_cluster_new(ctypes.c_void_p(client), brokers)
        )
        self.brokers: list[str] = (
            library.rd_kafka_mock_cluster_bootstraps(self.handle).decode().split(",")
        )

    def call(self, function: str, *arguments: int | str) -> None:
        encoded = [it.encode() if isinstance(it, str) else it for it in arguments]
        getattr(self.library, f"rd_kafka_mock_{function}")(self.handle, *encoded)


def read_frame(stream: BinaryIO) -> bytes:
    return stream.read(struct.unpack(">i", stream.read(4))[0])


def sized(content: bytes, length_format: str = ">i") -> bytes:
    return struct.pack(length_format, len(content)) + content


class LoginFront:
    """Stands before a cluster of one broker. scramp judges the SCRAM exchanges."""

    def __init__(
        self, cluster: MockCluster, certificate: trustme.LeafCert, user: str, password: str
    ) -> None:
        self.broker_port = int(cluster.brokers[0].rpartition(":")[2])
        self.user, self.password = user, password
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        certificate.configure_cert(self.tls)
        self.listener = socket.create_server(("127.0.0.1", 0))
        port = self.listener.getsockname()[1]
        self.address = f"127.0.0.1:{port}"
        cluster.call("broker_set_host_port", 1, "127.0.0.1", port)
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self) -> None:
        while True:
            threading.Thread(
                target=self.serve, args=self.listener.accept()[:1], daemon=True
            ).start()

    def serve(self, plain: socket.socket) -> None:
        with (
            suppress(OSError, struct.error),
            self.tls.wrap_socket(plain, server_side=True) as secured,
            secured.makefile("rwb") as client,
        ):
            if not self.log_in(client):
                return
            with socket.create_connection(("127.0.0.1", self.broker_port)) as onward:
                replies = onward.makefile("rb")
                while True:
                    onward.sendall(sized(read_frame(client)))
                    secured.sendall(sized(read_frame(replies)))

    def log_in(self, client: BinaryIO) -> bool:
        correlation = b""

        def receive(expected: int) -> bytes:
            nonlocal correlation
            frame = read_frame(client)
            api, _, correlation, id_length = struct.unpack_from(">hh4sh", frame)
            if api != expected:
                raise ConnectionAbortedError("a broker hangs up on whoever has not logged in")
            return frame[10 + id_length :]

        def send(body: bytes) -> None:
            client.write(sized(correlation + body))
            client.flush()

        def answer(token: str = "", error: int = 0) -> None:
            send(struct.pack(">hh", error, -1) + sized(token.encode()))

        receive(API_VERSIONS)
        known = {PRODUCE: 7, METADATA: 4, SASL_HANDSHAKE: 1, API_VERSIONS: 3, SASL_AUTHENTICATE: 0}
        versions = b"".join(struct.pack(">hhhx", api, 0, newest) for api, newest in known.items())
        send(struct.pack(">hb", 0, len(known) + 1) + versions + bytes(5))
        mechanism = receive(SASL_HANDSHAKE)[2:]
        send(struct.pack(">hi", 0, 1) + sized(mechanism, ">h"))
        first = receive(SASL_AUTHENTICATE)[4:].decode()
        if mechanism == b"PLAIN":
            is_known = first == f"\0{self.user}\0{self.password}"
            answer(error=0 if is_known else LOGIN_REFUSED)
            return is_known
        scram = ScramMechanism(mechanism.decode())
        exchange = scram.make_server({self.user: scram.make_auth_info(self.password)}.__getitem__)
        try:
            exchange.set_client_first(first)
            answer(exchange.get_server_first())
            exchange.set_client_final(receive(SASL_AUTHENTICATE)[4:].decode())
        except ScramException:
            answer(error=LOGIN_REFUSED)
            return False
        answer(exchange.get_server_final())
        return True
