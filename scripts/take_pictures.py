"""Takes the guide's pictures of the real page and the real report: take_pictures.py DOPPEL FOLDER

Run it from the root of the source tree. It drives headless Chromium by the DevTools protocol.
"""
import base64
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

WIDTH = 1360
# The file and the flags of docs/guide/tutorial.md.
GENERATE = "generate --profile contacts --originals 800 --duplicates 300 --out contacts.csv".split()
SERVE = ["serve", "--state", "book", "--listen", "0"]
RUN = ["run", "contacts.csv", "--state", "book", "--also-missing", "Returned to sender"]
# Each picture's screen, an element that shows that it has been drawn, and its height.
SCREENS = {
    "overview": ("overview", "[aria-label$=' of email']", 760),
    "cluster": ("cluster?id=rec-53-org", ".waterfall", 720),
    "review": ("review", ".controls button", 650),
}
# Chromium reads commands from descriptor 3, and writes replies to 4.
WITH_PIPES = 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1'
AWAIT = """new Promise((resolve, reject) => {
    const look = () => document.querySelector(%s) && !document.querySelector(".waiting") && resolve();
    setInterval(look, 50);
    setTimeout(() => reject("the page says: " + document.body.innerText), 60000); })"""


class Browser:
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin and process.stdout
        self.commands, self.replies = process.stdin, process.stdout
        self.session: dict[str, str] = {}
        tab = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=tab, flatten=True)

    def call(self, method: str, **parameters: object) -> Any:
        request = {"id": 1, "method": method, "params": parameters, **self.session}
        self.commands.write(json.dumps(request).encode() + b"\0")
        self.commands.flush()
        reply: dict[str, Any] = {}
        while "id" not in reply:  # the other messages are events
            reply = json.loads(b"".join(iter(self.read_byte, b"\0")))
        if "error" in reply or "exceptionDetails" in reply["result"]:
            sys.exit(f"{method} failed: {reply}")
        return reply["result"]

    def read_byte(self) -> bytes:
        return self.replies.read(1) or sys.exit("Chromium has ended")

    def show(self, address: str, selector: str) -> None:
        self.call("Page.navigate", url=address)
        self.call("Runtime.evaluate", expression=AWAIT % json.dumps(selector), awaitPromise=True)

    def take(self, address: str, selector: str, height: int, path: Path) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=WIDTH, height=height, deviceScaleFactor=1,
                  mobile=False)
        self.show(address, selector)
        picture = base64.b64decode(self.call("Page.captureScreenshot")["data"])
        path.write_bytes(subprocess.check_output(["pngquant", "--nofs", "--strip", "64", "-"], input=picture))


def take_all(link: str, scratch: Path, folder: Path) -> None:
    chromium = ["chromium", "--headless", "--disable-gpu", "--hide-scrollbars", "--no-proxy-server",
                "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                f"--user-data-dir={scratch / 'profile'}", "--remote-debugging-pipe",
                *([] if os.geteuid() else ["--no-sandbox"])]
    with subprocess.Popen(["sh", "-c", WITH_PIPES, "sh", *chromium], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as process:
        browser = Browser(process)
        browser.show(link, "main h1")
        for name, (screen, selector, height) in SCREENS.items():
            browser.take(f"{link.partition('#')[0]}#/{screen}", selector, height, folder / f"{name}.png")
        browser.take((scratch / "out/report.html").as_uri(), "table", 700, folder / "report.png")
        browser.session = {}
        browser.call("Browser.close")


def main(doppel: Path, folder: Path) -> None:
    os.environ.pop("DOPPEL_TOKEN", None)  # so that the server prints a token in its link
    with tempfile.TemporaryDirectory() as scratch:
        for arguments in (GENERATE, RUN):
            subprocess.run([doppel, *arguments], cwd=scratch, check=True)
        with subprocess.Popen([doppel, *SERVE], cwd=scratch, stderr=subprocess.PIPE, text=True) as server:
            try:
                assert server.stderr
                link = next(line.split()[-1] for line in server.stderr if "serving on" in line)
                take_all(link, Path(scratch), folder)
            finally:
                server.terminate()
                server.communicate()


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]))
