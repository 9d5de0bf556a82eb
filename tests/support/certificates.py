"""One certificate authority for all the hosts that a process starts."""

import ssl
from functools import cache

import trustme

AUTHORITY = trustme.CA()


@cache
def server_context(name="127.0.0.1", signer=AUTHORITY):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    signer.issue_cert(name).configure_cert(context)
    return context


def write_bundle(folder):
    """Return the value of REQUESTS_CA_BUNDLE under which the fetcher trusts the authority."""
    AUTHORITY.cert_pem.write_to_path(folder / "ca.pem")
    return str(folder / "ca.pem")
