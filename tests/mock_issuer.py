"""An OpenID Connect provider on loopback, whose tokens are as large as those of a campus with many groups."""

import base64
import json
import secrets
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import padding, rsa

CLIENT, SECRET = "mmgrade", "open-sesame"


def _base64(data):
    return base64.urlsafe_b64encode(data).rstrip(b"=").decode()


class _Provider(BaseHTTPRequestHandler):
    def do_GET(self):
        address, url = urlsplit(self.path), self.server.url
        if address.path == "/authorize":
            asked = self.server.asked = dict(parse_qsl(address.query))
            back = f"{asked['redirect_uri']}?{urlencode({'code': 'the-code', 'state': asked['state']})}"
            self._answer(f'<a href="{back}">Sign in as Ada</a>', "text/html")
        elif address.path == "/keys":
            modulus = _base64(self.server.key.public_key().public_numbers().n.to_bytes(256))
            self._answer(json.dumps({"keys": [{"kty": "RSA", "alg": "RS256", "n": modulus, "e": "AQAB"}]}))
        else:
            endpoints = {"authorization_endpoint": "/authorize", "token_endpoint": "/token", "jwks_uri": "/keys"}
            self._answer(json.dumps({"issuer": url} | {name: url + path for name, path in endpoints.items()}))

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        if self.headers["Authorization"] != f"Basic {base64.b64encode(f'{CLIENT}:{SECRET}'.encode()).decode()}":
            return self.send_error(401)
        claims = {"iss": self.server.url, "aud": CLIENT, "sub": "ada", "email": "ada@example.edu"}
        claims |= {"exp": int(time.time()) + 3600, "nonce": self.server.asked.get("nonce")}
        claims |= {"courses": secrets.token_urlsafe(3300)}  # random, since the proxy compresses its cookies
        signed = ".".join(_base64(json.dumps(part).encode()) for part in ({"alg": "RS256"}, claims))
        signature = self.server.key.sign(signed.encode(), padding.PKCS1v15(), hashes.SHA256())
        tokens = {"id_token": f"{signed}.{_base64(signature)}", "access_token": secrets.token_urlsafe(3300)}
        return self._answer(json.dumps(tokens | {"token_type": "Bearer", "expires_in": 3600}))

    def _answer(self, text, kind="application/json"):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(text.encode())


@contextmanager
def issuer():
    """Yields the provider's URL. It signs everyone in as ada@example.edu."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Provider) as server:
        server.url, server.key = f"http://127.0.0.1:{server.server_port}", rsa.generate_private_key(65537, 2048)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.url
        server.shutdown()
