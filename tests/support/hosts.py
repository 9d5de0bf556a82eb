"""Web hosts on loopback that answer exactly as a test tells them to, down to the byte."""

import socket
import socketserver
import threading
import time
from contextlib import suppress

_TLS_HELLO = b"\x16"


def answer(body=b"", status=200, headers=()):
    """A whole HTTP response. `headers` is a dict, or pairs where a name repeats."""
    body = body.encode() if isinstance(body, str) else body
    pairs = [*(headers.items() if isinstance(headers, dict) else headers), ("Content-Length", len(body))]
    head = f"HTTP/1.1 {status} Status\r\n" + "".join(f"{name}: {value}\r\n" for name, value in pairs)
    return head.encode() + b"\r\n" + body


def redirect(location, status=301):
    return answer(status=status, headers={"Location": location})


def drip(start=b"HTTP/1.1 200 OK\r\n\r\n", drop=b"#"):
    def send(connection):
        connection.sendall(start)
        for _ in range(600):
            time.sleep(0.05)
            connection.sendall(drop)

    return send


def slowly(body, seconds=1, status=200):
    """A route that takes a while, so that simultaneous tests overlap."""

    def send(connection):
        time.sleep(seconds)
        connection.sendall(answer(body, status))

    return send


class Gate:
    """A route that answers only once it is opened."""

    def __init__(self, body):
        self._body, self._opened = body, threading.Event()

    def __call__(self, connection):
        self._opened.wait(60)
        connection.sendall(answer(self._body))

    def open(self):
        self._opened.set()


class Host(socketserver.ThreadingTCPServer):
    """`routes` maps a path to raw bytes, or to a function of the connection. Any other path gets a 404."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, routes, address="127.0.0.1", tls=None):
        super().__init__((address, 0), None)
        self.routes, self._tls = routes, tls
        self.connections, self.paths, self.heads = 0, [], []
        self.origin = f"{'https' if tls else 'http'}://{address}:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def finish_request(self, connection, _):
        self.connections += 1
        with suppress(OSError, IndexError):
            if self._tls:
                connection = self._tls.wrap_socket(connection, server_side=True)
            elif connection.recv(1, socket.MSG_PEEK) == _TLS_HELLO:
                connection.recv(1 << 16)
                connection.sendall(answer(status=400))
                return
            with connection, connection.makefile("rb") as stream:
                head = "".join(iter(lambda: (stream.readline() or b"\r\n").decode("latin-1"), "\r\n"))
                path = head.split(" ")[1]
                self.paths.append(path)
                self.heads.append(head)
                route = self.routes.get(path, answer(status=404))
                route(connection) if callable(route) else connection.sendall(route)

    def close(self):
        self.shutdown()
        self.server_close()
