"""A stand-in for the internet: sites with real names, on ports 80 and 443, that are all served from loopback.

An address with a port has no www or http variants, so the audit cannot be tried on plain loopback hosts. Here each
name resolves to a loopback address of its own, and a connection to it is handed to the host that a test started.
"""

import json
import time
from pathlib import Path
from urllib.parse import urlsplit

from tests.support.certificates import server_context, write_bundle
from tests.support.hosts import Host, answer
from tests.support.programs import ROOT
from tests.support.resolver import NETWORK


class Web:
    def __init__(self, folder: Path, delay: float = 0) -> None:
        self.addresses, self.ports, self.hosts = {}, {}, {}
        self._folder, self._delay = folder, delay
        self.settings = {"REQUESTS_CA_BUNDLE": write_bundle(folder), "ROBOTS_ALLOW_NETWORKS": f"{NETWORK}0.0/16"}

    def serve(self, origin, routes, certified_name=None):
        """Start a host from its routes, or from the text of its robots.txt."""
        name = certified_name or urlsplit(origin).hostname
        context = server_context(name) if origin.startswith("https:") else None
        routes = {"/robots.txt": answer(routes)} if isinstance(routes, str) else routes
        if self._delay:
            routes = {path: self._delayed(response) for path, response in routes.items()}
        host = self.hosts[origin] = Host(routes, tls=context)
        self.point(origin, host)
        return host

    def point(self, origin, host):
        """Have a host answer for an origin. Each name gets an address of its own."""
        high, low = divmod(len(self.addresses), 250)
        address = self.addresses.setdefault(urlsplit(origin).hostname, f"{NETWORK}{high}.{low + 1}")
        self.ports[f"{address}:{443 if origin.startswith('https:') else 80}"] = host.server_address[1]

    def _delayed(self, response):
        def send(connection):
            time.sleep(self._delay)
            connection.sendall(response)

        return send

    def requests(self):
        return sorted(origin + path for origin, host in self.hosts.items() for path in host.paths)

    def environment(self):
        """Return the variables under which another Python process sees the hosts that are served by now."""
        start = (
            "import socket\nimport tests.support.startup.sitecustomize\nfrom tests.support.resolver import stand_ins\n"
            f"vars(socket).update(stand_ins({json.dumps(self.addresses)}, {json.dumps(self.ports)}))\n"
        )
        (self._folder / "sitecustomize.py").write_text(start)
        return self.settings | {"PYTHONPATH": f"{self._folder}:{ROOT}"}

    def close(self):
        for host in self.hosts.values():
            host.close()
