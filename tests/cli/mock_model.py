"""Runs `chomp` with docs/llm_engine.py against a local mock of a chat API, and prints what happened.

The argument is JSON. It has the binary, the `commands`, in which ENGINE stands for the adapter, and
the mock's `replies`: a list for each position, whose last item repeats. The first so many requests,
`together`, get no reply until they have all come.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

ENGINE = Path(__file__).parents[2] / "docs" / "llm_engine.py"
plan, requests = json.loads(sys.argv[1]), []
gathering, arriving = threading.Barrier(plan.get("together", 1), timeout=60), threading.Lock()


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        position = re.search(r"\[[\d, ]+\]", asked["messages"][0]["content"])[0].replace(" ", "")
        with arriving:
            requests.append({"path": self.path, "time": time.monotonic(), "position": position})
            is_early = len(requests) <= gathering.parties
        if is_early:
            gathering.wait()
        script = plan["replies"].get(position, [{"message": {"content": "BITE: 1, 2"}}])
        step = script.pop(0) if len(script) > 1 else script[0]
        choice = {"index": 0, "finish_reason": "stop", **step}
        usage = {"prompt_tokens": 9, "completion_tokens": 1, "total_tokens": 10}
        body = step.get("body", {"model": "mock", "choices": [choice], "usage": usage})
        self.send_response(step.get("status", 200))
        for name, value in {**step.get("headers", {}), "Content-Type": "application/json"}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


server = ThreadingHTTPServer(("127.0.0.1", 0), Model)
threading.Thread(target=server.serve_forever, daemon=True).start()
os.environ["OPENAI_BASE_URL"] = f"http://127.0.0.1:{server.server_port}/v1"
os.environ["OPENAI_API_KEY"] = "mock"
os.environ["NO_PROXY"] = os.environ["no_proxy"] = "127.0.0.1"
engine = "exec:" + shlex.join([sys.executable, str(ENGINE), "--model", "mock"])


def chomp(command):
    arguments = [word.replace("ENGINE", engine) for word in shlex.split(command)]
    done = subprocess.run(
        [plan["chomp"], *arguments, "--json"], capture_output=True, text=True, check=False
    )
    return json.loads(done.stdout) if done.returncode == 0 else done.stderr


print(json.dumps({"results": list(map(chomp, plan["commands"])), "requests": requests}))
