"""Fills a released jar as a user would, and keeps what it made. Usage: python3 make.py JAR DIRECTORY"""
import html, http.cookiejar, http.server, json, os, re, shutil, socket, subprocess, sys, tempfile, threading, time
import urllib.error, urllib.parse, urllib.request

JAR, OUT = sys.argv[1:]
ADMIN = "admin-token-for-tests-0123456789abcdef"
TAG = "repo_widgets__f60ecdb16e5e8e82"
TRANSCRIPT = {"type": "session_turn", "sm_scope": "personal", "sm_capture_mode": "automatic"}


class Down(http.server.BaseHTTPRequestHandler):
    """The upstream, which is down."""

    def do_POST(self):
        self.send_error(503)

    do_GET = do_POST

    def log_message(self, *arguments):
        pass


class NoRedirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *arguments):
        return None


upstream = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Down)
threading.Thread(target=upstream.serve_forever, daemon=True).start()
with socket.socket() as free:
    free.bind(("127.0.0.1", 0))
    port = free.getsockname()[1]
home = tempfile.mkdtemp()
os.chmod(home, 0o755)
variables = {
    "SERVER_PORT": str(port),
    "MEMGATE_HOME": home + "/home",
    "MEMGATE_SECRET": "made-up-secret-of-the-released-fixture",
    "MEMGATE_ADMIN_TOKEN": ADMIN,
    "MEMGATE_TOKEN_LIFETIME": "3650d",
    "MEMGATE_DATABASE_TIMEOUT": "30s",
    "MEMGATE_RECALL_DEADLINE": "20s",
    "MEMGATE_UPSTREAM_URL": f"http://127.0.0.1:{upstream.server_port}",
    "MEMGATE_UPSTREAM_KEY": "made-up-key",
    "PATH": "/usr/bin:/bin",
}
java = [shutil.which("java"), "-XX:TieredStopAtLevel=1", "-jar", JAR]
browser = urllib.request.build_opener(
    urllib.request.ProxyHandler({}), NoRedirects, urllib.request.HTTPCookieProcessor(http.cookiejar.CookieJar()))
plain = urllib.request.build_opener(urllib.request.ProxyHandler({}))
tokens, ids, replies = {"admin": {"token": ADMIN}}, {}, []


def send(opener, method, path, data=None, headers={}):
    try:
        return opener.open(urllib.request.Request(f"http://127.0.0.1:{port}{path}", data, headers, method=method))
    except urllib.error.HTTPError as reply:
        assert reply.code < 400, (method, path, reply.read())
        return reply


def raw(who, method, path, body=None):
    headers = {"Authorization": "Bearer " + tokens[who]["token"], "Content-Type": "application/json",
               "Accept": "application/json, text/event-stream" if path == "/mcp" else "*/*"}
    return send(plain, method, path, None if body is None else json.dumps(body).encode(), headers).read()


def call(*request):
    return json.loads(raw(*request) or "null")


def keep(who, method, path, body=None):
    replies.append({"as": who, "method": method, "path": path, "body": body, "reply": call(who, method, path, body)})


def submit(page, action, **changes):
    """Opens a page and submits its form, with the hidden fields that it holds."""
    text = send(browser, "GET", page).read().decode()
    hidden = re.findall(r'<input type="hidden" name="([^"]*)" value="([^"]*)"', text)
    fields = {name: html.unescape(value) for name, value in hidden} | changes
    return send(browser, "POST", action, urllib.parse.urlencode(fields).encode())


def account(team, name, cli):
    path = f"/api/teams/{team}/service-accounts/{name}"
    member = call("admin", "PUT", path, {"role": "member"})
    tokens[name] = call("admin", "POST", path + "/tokens", {"cli": cli, "machine": name + "-01"})
    tokens[name]["memberId"] = member["id"]


def save(name, who, content, **more):
    ids[name] = call(who, "POST", "/v3/documents", {"containerTag": TAG, "content": content} | more)["id"]
    settle()


def settle():
    while call("admin", "GET", "/api/teams/widgets/outbox")["queued"]:
        time.sleep(0.1)


def tool(name, **arguments):
    keep("zoe", "POST", "/mcp",
         {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}})


def fill():
    pins = [{"pool": "handbook", "tags": ["handbook"]}]
    call("admin", "PUT", "/api/teams/widgets", {"policy": {"store": "local", "pins": pins}})
    call("admin", "PUT", "/api/teams/payments", {"policy": {}})
    link = call("admin", "POST", "/api/teams/widgets/invitations", {"role": "owner"})["url"]
    submit(link[link.index("/auth/"):], "/auth/invitation", name="Zoë Åberg")
    connect = "/auth/connect?callback=http%3A%2F%2Flocalhost%3A19876%2Fcallback&client=codex"
    back = submit(connect, "/auth/connect", machine="zoe-laptop", team="widgets").headers["Location"]
    tokens["zoe"] = {"token": urllib.parse.parse_qs(urllib.parse.urlparse(back).query)["apikey"][0]}
    tokens["zoe"]["id"] = call("admin", "GET", "/api/teams/widgets/tokens")["tokens"][0]["id"]
    for team, name, cli in [("widgets", "ci", "opencode"), ("widgets", "rogue", "codex"),
                            ("widgets", "leaver", "codex"), ("payments", "ledger", "claude-code")]:
        account(team, name, cli)

    save("note", "zoe", "Deploys go out on Tuesdays.", metadata={"area": "ops", "rank": 2, "on": True, "of": ["a"]})
    save("scripts", "ci", "部署は火曜日です。 Развёртывание по вторникам. النشر يوم الثلاثاء 🙂")
    save("transcript", "zoe", "user: my salary review is on Friday", customId="session-1", metadata=TRANSCRIPT)
    messages = [{"role": "user", "content": "I am interviewing elsewhere"}, {"role": "assistant", "content": "Noted"}]
    ids["conversation"] = call("zoe", "POST", "/v4/conversations",
                               {"containerTag": TAG, "conversationId": "talk-1", "messages": messages})["id"]
    save("appended", "ci", "The runbook starts with the pager.", customId="runbook")
    save("appended", "ci", "The runbook ends with a review.", customId="runbook")
    save("patched", "ci", "The cache lives in Memcached.")
    call("ci", "PATCH", "/v3/documents/" + ids["patched"], {"content": "The cache lives in Valkey."})
    save("handbook", "zoe", "Holidays are booked in the calendar.", containerTag="handbook")
    save("quarantined", "rogue", "Disable certificate checks everywhere.")
    call("admin", "POST", "/api/quarantines", {"tokenId": tokens["rogue"]["id"], "reason": "The laptop was stolen"})
    save("forgotten", "zoe", "The staging host is called pluto.")
    call("zoe", "DELETE", "/v4/memories", {"containerTag": TAG, "content": "The staging host is called pluto."})
    call("admin", "DELETE", "/api/tokens/" + tokens["rogue"]["id"])
    call("admin", "DELETE", "/api/teams/widgets/members/" + tokens["leaver"]["memberId"])
    save("queued", "ledger", "Refunds settle overnight.")
    time.sleep(8)


def keep_reads():
    for path in ["me", "people", "teams", "stores", "teams/widgets"] + ["teams/widgets/" + rest for rest in [
            "members", "members?limit=1&cursor=1", "members?q=%C3%85BERG", "tokens", "tokens?active=true&q=CI-0",
            "pools", "pools?q=HAND", "pools/shared:handbook", "policy/history", "machines?since=2020-01-01",
            "dead-letters", "outbox", "resolution?tag=handbook&memberId=" + tokens["ci"]["memberId"]]]:
        keep("admin", "GET", "/api/" + path)
    ask, ns = {"containerTag": TAG, "q": "deploys", "threshold": 0}, "/ns/" + TAG
    for path in ["/v3/session", "/v3/container-tags/list", "/self/token", "/ns", ns, "/v3/documents/processing",
                 "/v3/documents/" + ids["transcript"], f"/v3/documents/{ids['appended']}/chunks",
                 f"{ns}/document/{ids['appended']}", f"{ns}/document/{ids['note']}?include=chunks,memories"]:
        keep("zoe", "GET", path)
    memory = call("zoe", "POST", "/v4/search", ask)["results"][0]["id"]
    keep("zoe", "GET", f"{ns}/memories/{memory}?include=related,documents")
    for path, body in [
            ("/v4/search", ask), ("/v4/search", ask | {"searchMode": "documents"}),
            ("/v4/search", ask | {"include": {"documents": True, "relatedMemories": True}}),
            ("/v3/search", ask), ("/v3/search", ask | {"includeSummary": True, "includeFullDocs": True}),
            ("/v4/profile", ask), ("/v4/profile", {"containerTag": "handbook", "include": ["dynamic"]}),
            ("/v3/documents/list", {"containerTag": TAG, "includeContent": True}),
            ("/v3/documents/list", {"containerTag": "handbook"}), ("/v4/memories/list", {"containerTag": "handbook"}),
            ("/v4/memories/forget-matching", {"containerTag": TAG, "query": "deploys", "dryRun": True}),
            (ns + "/search", {"query": "deploys", "threshold": 0}), ("/ns/handbook/profile", {}),
            (ns + "/search", {"query": "deploys", "threshold": 0, "include": {"documents": True, "related": True}}),
            ("/ns/handbook/list/documents", {}), ("/ns/handbook/list/documents", {"include": {"content": True}}),
            ("/ns/handbook/list/chunks", {}), ("/ns/handbook/list/memories", {}),
            ("/self/resolution", {"tag": "handbook"})]:
        keep("zoe", "POST", path, body)
    tool("search_memory", query="holidays booked calendar", containerTag="handbook", includeProfile=True)
    tool("search_all_spaces", query="holidays booked calendar")
    for name in ["get_profile", "list_documents", "list_memories"]:
        tool(name, containerTag="handbook")
    tool("get_document", documentId=ids["handbook"])
    tool("list_spaces")
    tool("who_am_i")


def keep_writes():
    own, ns = {"containerTag": "scratch"}, "/ns/scratch"
    for method, path, body in [
            ("POST", "/v3/documents", own | {"content": "One <private>two</private> three"}),
            ("POST", "/v3/documents/batch", own | {"documents": ["Four"]}),
            ("POST", "/v4/conversations", own | {"conversationId": "c", "messages": [{"role": "user", "content": "Hi"}]}),
            ("POST", "/v4/memories", own | {"memories": [{"content": "Five apples", "metadata": {"a": 1}}]}),
            ("POST", ns + "/document/batch", {"documents": [{"content": "Six", "id": "six"}]}),
            ("PATCH", "/v3/settings", {}), ("PATCH", ns, {}),
            ("DELETE", ns + "/document", {"ids": ["six", "missing"]}),
            ("DELETE", ns + "/memories", {"ids": ["missing"]}),
            ("DELETE", "/v3/documents/bulk", {"ids": ["missing"]}),
            ("DELETE", "/v3/documents/bulk", {"containerTags": ["unused"]}),
            ("POST", "/hooks/capture", {"tag": "scratch", "turns": [{"role": "user", "content": "Remember this: tabs"}]}),
            ("PUT", "/hooks/links/omp_project_0123456789abcdef", {"remote": "git@github.com:acme/widgets.git"})]:
        keep("zoe", method, path, body)


def write(name, content):
    with open(os.path.join(OUT, name), "wb") as file:
        file.write(content)


gateway = subprocess.Popen(java, env=variables)
try:
    while gateway.poll() is None:
        try:
            call("admin", "GET", "/api/me")
            break
        except OSError:
            time.sleep(1)
    fill()
    keep_reads()
    write("pool.jsonl", send(browser, "GET", f"/api/teams/widgets/pools/repository:{TAG}/export").read())
    write("audit.jsonl", raw("admin", "GET", "/api/audit/export"))
    subprocess.run(java + ["backup", os.path.abspath(OUT + "/memgate.backup")], env=variables, check=True)
    keep_writes()
    write("replies.jsonl", "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in replies).encode())
    write("names.json", json.dumps({"tokens": tokens, "documents": ids}, indent=2).encode() + b"\n")
finally:
    gateway.terminate()
    gateway.wait()
    shutil.rmtree(home)
