"""Signing in to a strict server, which holds a client to each rule of the specification."""

import base64
import json
import sys
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

TOOLS = {
    "tools": [{"name": "get_tides", "description": "Gets the tides of a port.", "inputSchema": {"type": "object"}}]
}
GREETING = {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": {"name": "s", "version": "1"}}
SECRET = "secret-0123456789"


class Strict:
    """It names its bare origin as the resource, gives its metadata's place only to a POST, and wants its secret posted."""

    def __init__(self, serve):
        self.origin = serve(self.answer)
        self.url = f"{self.origin}/mcp"
        self.challenged, self.needed = "files:read", None
        self.resource = {
            "resource": self.origin,
            "authorization_servers": [self.origin],
            "scopes_supported": ["files:read", "admin"],
        }
        self.metadata = {
            "issuer": self.origin,
            **{
                f"{name}_endpoint": f"{self.origin}/{name}"
                for name in ("authorization", "token", "registration", "revocation")
            },
            "scopes_supported": ["files:read", "admin", "billing:write"],
            "code_challenge_methods_supported": ["S256"],
            "token_endpoint_auth_methods_supported": ["client_secret_basic", "client_secret_post"],
        }
        self.method = "client_secret_post"
        self.asked, self.grants, self.tokens, self.revoked = [], [], {}, []

    def answer(self, request):
        path, query = urlsplit(request.path).path, dict(parse_qsl(urlsplit(request.path).query))
        match path:
            case "/mcp" if request.command == "POST":
                return self.mcp(request)
            case "/hidden":
                return 200, self.resource
            case "/.well-known/oauth-authorization-server":
                return 200, self.metadata
            case "/registration":
                return 201, {"client_id": "app", "client_secret": SECRET, "token_endpoint_auth_method": self.method}
            case "/authorization":
                self.asked.append(query)
                return (
                    302,
                    "",
                    {"location": f"{query['redirect_uri']}?{urlencode({'code': 'c0de', 'state': query['state']})}"},
                )
            case "/token" | "/revocation":
                return self.for_client(path, dict(parse_qsl(request.body)), request.headers["authorization"])
        return 405, ""

    def for_client(self, path, form, header):
        basic = "Basic " + base64.b64encode(f"app:{SECRET}".encode()).decode()
        wanted = {"client_secret_post": (SECRET, None), "client_secret_basic": (None, basic), "none": (None, None)}
        if (form.get("client_secret"), header) != wanted[self.method]:
            return 401, {"error": "invalid_client"}
        if path == "/revocation":
            self.revoked.append(form["token"])
            return 200, {}
        if form["resource"] != self.resource["resource"]:
            return 400, {"error": "invalid_target"}
        self.grants.append(form["grant_type"])
        token = f"access-token-{len(self.grants)}"
        self.tokens[token] = self.asked[-1].get("scope", "").split()
        return 200, {
            "access_token": token,
            "token_type": "bearer",
            "refresh_token": f"refresh-token-{len(self.grants)}",
        }

    def mcp(self, request):
        scopes = self.tokens.get((request.headers["authorization"] or "").removeprefix("Bearer "))
        if scopes is None:
            scope = f', scope="{self.challenged}"' if self.challenged else ""
            return 401, {}, {"www-authenticate": f'Bearer resource_metadata="{self.origin}/hidden"{scope}'}
        if self.needed and self.needed not in scopes:
            return 403, {}, {"www-authenticate": f'Bearer error="insufficient_scope", scope="{self.needed}"'}
        message = json.loads(request.body)
        result = {"initialize": GREETING, "tools/list": TOOLS}.get(message["method"])
        return (200, {"jsonrpc": "2.0", "id": message["id"], "result": result}) if result else (202, "")

    def scopes(self):
        return [query.get("scope") for query in self.asked]


@pytest.fixture
def server(serve):
    return Strict(serve)


@pytest.fixture
def run(toolvet, server, tmp_path):
    browser = tmp_path / "browser"
    browser.write_text(f"#!{sys.executable}\nimport sys, urllib.request\nurllib.request.urlopen(sys.argv[1])\n")
    browser.chmod(0o755)

    def at_server(command, *flags):
        address = [f"--mcp={server.url}"] if command == "dump" else [server.url]
        done = toolvet(command, *address, *flags, env={"BROWSER": str(browser)})
        assert "-token-" not in done.stdout + done.stderr and SECRET not in done.stderr
        return done

    return at_server


@pytest.mark.parametrize("method", ["client_secret_post", "client_secret_basic"])
def test_sign_in_renew_and_sign_out(run, server, method):
    server.method = method
    assert run("login").returncode == 0
    server.tokens.clear()
    assert run("dump").returncode == 0 and server.grants == ["authorization_code", "refresh_token"]
    assert "has revoked" in run("logout").stderr and server.revoked == ["refresh-token-2", "access-token-2"]
    assert run("dump").returncode == 2


@pytest.mark.parametrize(
    "challenged, listed, asked",
    [("files:read", ["admin"], "files:read"), (None, ["a", "b"], "a b"), (None, None, None)],
)
def test_it_asks_for_the_least_scope(run, server, challenged, listed, asked):
    server.challenged, server.resource["scopes_supported"] = challenged, listed
    assert run("login").returncode == 0 and server.scopes() == [asked]


def test_a_403_leads_to_a_sign_in_with_its_scope(run, server):
    server.needed = "tools:list"
    assert run("login").returncode == 0 and server.scopes() == ["files:read", "files:read tools:list"]
    server.needed = "more"
    assert "it needs the scope `more`" in run("dump").stderr and "refresh_token" not in server.grants
    assert run("login").returncode == 0 and server.scopes()[2:] == ["files:read tools:list more"]

    named = run("login", "--scope=files:read")
    assert named.returncode == 2 and server.scopes()[3:] == ["files:read"]
    assert "--scope" in named.stderr and "whole address" not in named.stderr


@pytest.mark.parametrize("methods", [None, ["plain"]])
def test_no_sign_in_without_pkce(run, server, methods):
    server.metadata["code_challenge_methods_supported"] = methods
    done = run("login")
    assert done.returncode == 2 and "PKCE" in done.stderr and server.asked == []


def test_a_client_id_metadata_document(run, server):
    server.metadata |= {"registration_endpoint": None, "client_id_metadata_document_supported": True}
    server.method = "none"
    advice = run("login").stderr
    assert (
        "--client-id ADDRESS" in advice
        and json.loads(advice[advice.index("{") :])["token_endpoint_auth_method"] == "none"
    )
    address = "https://app.invalid/toolvet.json"
    assert run("login", f"--client-id={address}").returncode == 0 and server.asked[0]["client_id"] == address


def test_a_sign_in_with_no_resource_opens_and_is_deleted_though_it_cannot_be_revoked(run, server, tmp_path):
    """It has the fields that `d3ed2dd` stored."""
    server.resource["resource"] = server.url
    del server.metadata["revocation_endpoint"]
    assert run("login").returncode == 0
    (file,) = (tmp_path / ".data").rglob("*.json")
    stored = json.loads(file.read_text())
    file.write_text(json.dumps({key: stored[key] for key in ("version", "metadata", "client_secret", "credentials")}))
    server.tokens.clear()
    assert run("dump").returncode == 0
    assert "not revoked there" in run("logout").stderr and not file.exists()


def test_a_reply_that_the_server_breaks_off_is_resumed(toolvet, serve):
    events, pending = {"content-type": "text/event-stream"}, {}

    def answer(request):
        if request.command == "GET" and request.headers["last-event-id"] == "7":
            return 200, f"id: 8\ndata: {json.dumps(pending)}\n\n", events
        message = json.loads(request.body or '{"method": ""}')
        if message["method"] == "initialize":
            return 200, {"jsonrpc": "2.0", "id": message["id"], "result": GREETING}, {"mcp-session-id": "s"}
        if message["method"] == "tools/list":
            pending.update(jsonrpc="2.0", id=message["id"], result=TOOLS)
            return 200, "id: 7\nretry: 10\ndata:\n\n", events
        return 202, ""

    assert "get_tides" in toolvet("dump", "--mcp", serve(answer)).stdout
