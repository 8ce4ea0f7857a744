"""`--url`, in a real Chromium."""

import json

import pytest
from conftest import rules

pytestmark = pytest.mark.heavy

TOOL = {
    "name": "cart.add",
    "llmName": "cart__add",
    "description": "Adds one product to the cart.",
    "hints": {},
    "inputSchema": {"type": "object"},
}


def hook(manifest):
    return f"<script>globalThis.__toolmark_test__ = {{manifest: (options) => {manifest}}}</script>"


GOOD = hook(f"({{rev: 1, tools: options.detail === 'full' && options.caller === 'inapp' ? [{json.dumps(TOOL)}] : []}})")


def register(name, description="Shows what is in the cart now."):
    return f"document.modelContext.registerTool({{name: '{name}', description: '{description}', execute() {{}}}}).catch(() => {{}});"


def names(toolvet, *args):
    done = toolvet("dump", *args)
    assert done.returncode == 0, done.stderr
    return [tool["name"] for tool in json.loads(done.stdout)["tools"]]


def test_the_hook_behind_both_kinds_of_redirect(toolvet, serve):
    pages = {
        "/a": (302, "", {"location": "/b"}),
        "/b": (200, "<script>alert(1); location = '/c'</script>"),
        "/c": (404, GOOD),
    }
    base = serve(lambda request: pages.get(request.path.split("?")[0], (404, "")))
    report = toolvet.json("check", "--url", base.replace("//", "//me:hunter22@") + "/a?token=abc#x")
    assert (report["catalogs"][0]["name"], report["summary"]["tools"]) == (f"{base}/a", 1)


def test_webmcp_with_forms_rejections_and_late_tools(toolvet, serve):
    script = f"{register('view_cart')} {register('bad name')} setTimeout(() => {{ {register('late')} }}, 2500)"
    url = serve(
        lambda _: (
            200,
            f"<form toolname=find tooldescription='Finds a product by its name.'><input name=q></form><script>{script}</script>",
        )
    )
    report = toolvet.json("check", "--url", url)
    assert report["summary"]["tools"] == 4
    assert [f["tool"] for f in report["findings"] if f["rule"] == "browser-rejects"] == [
        "bad name"
    ] and "name-format" in rules(report)


def test_the_older_webmcp_api(toolvet, serve):
    url = serve(
        lambda _: (
            200,
            "<script>navigator.modelContext.provideContext({tools: [{name: 'a', inputSchema: '{}'}, {name: 'b'}]}); navigator.modelContext.unregisterTool('b')</script>",
        )
    )
    assert names(toolvet, "--url", url) == ["a"]


def test_a_login_from_a_storage_state(toolvet, serve, tmp_path):
    echo = "<script>" + register("x", "' + document.cookie + localStorage.jwt + '") + "</script>"
    url = serve(lambda request: (200, echo if "sid=c00kie-value" in request.headers.get("cookie", "") else "log in"))
    cookie = {
        "name": "sid",
        "value": "c00kie-value",
        "domain": "127.0.0.1",
        "path": "/",
        "expires": -1,
        "httpOnly": False,
        "secure": False,
        "sameSite": "Lax",
    }
    (tmp_path / "state.json").write_text(
        json.dumps(
            {
                "cookies": [cookie],
                "origins": [{"origin": url, "localStorage": [{"name": "jwt", "value": "st0red-value"}]}],
            }
        )
    )
    assert (
        json.loads(toolvet("dump", "--url", url, "--storage-state=state.json").stdout)["tools"][0]["description"]
        == "sid=******"
    )


@pytest.mark.parametrize(
    "page, cause",
    [
        ("<p>nothing", "no tools found"),
        (hook("({rev: 1, tools: []})"), "no tools found"),
        (hook("({rev: 1, tools: [{name: 1}]})"), "invalid manifest collected from http://127.0.0.1:"),
        (hook("{ throw new Error('boom') }"), "hook threw: boom"),
        (hook("new Promise(() => {})"), "never answered"),
    ],
)
def test_a_page_with_no_usable_tools_exits_2(toolvet, serve, page, cause):
    done = toolvet("check", "--url", serve(lambda _: (200, page)))
    assert done.returncode == 2 and cause in done.stderr


def test_toolmarks_preset_passes_an_empty_hook(toolvet, serve):
    done = toolvet("compat", "toolmark", "lint", "--url", serve(lambda _: (200, hook("({rev: 1, tools: []})"))))
    assert (done.returncode, done.stdout) == (0, "0 error(s), 0 warning(s)\n")


def test_with_no_browser_it_says_how_to_get_one(toolvet, tmp_path):
    assert (
        "install one"
        in toolvet(
            "check", "--url=http://127.0.0.1:1", env={"PATH": "", "PLAYWRIGHT_BROWSERS_PATH": str(tmp_path)}
        ).stderr
    )
