"""The part of the benchmark that times doppel serve, as its clients see it."""

import json
import secrets
import socket
import statistics
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import count, cycle, islice
from pathlib import Path
from typing import IO, Any

import data
import measure
from measure import Failure, Figures
from parts import Run, Setup, Sides
from results import Case

CLIENTS = 20
SAMPLE = 1_000  # stored records, which are looked up and fed again in turn
ROWS_AT_A_TIME = 100
OFFERED_A_SECOND = {"steady": 2_000, "flood": 50_000}
ANSWERS = 10
BATCH = 1_000
BATCHES = 3
TOP_10 = {"threshold": 0, "limit": 10}
NAME = ("given_name", "surname")


class Client:
    """One connection. The standard library's client would take a good part of the time that is measured."""

    def __init__(self, port: int, token: str) -> None:
        self.socket = socket.create_connection(("127.0.0.1", port))
        self.replies = self.socket.makefile("rb")
        self.token = token

    def send(self, method: str, target: str, body: object = None) -> bytes:
        text = "" if body is None else json.dumps(body)
        self.socket.sendall(f"{method} {target} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer "
                            f"{self.token}\r\nContent-Length: {len(text)}\r\n\r\n{text}".encode())
        status, length = self.replies.readline(), 0
        while line := self.replies.readline().strip():
            if line.startswith(b"Content-Length:"):
                length = int(line.partition(b":")[2])
        content = b"" if method == "HEAD" else self.replies.read(length)
        if not status.startswith(b"HTTP/1.1 200"):
            raise Failure(f"{method} {target}: {status.decode().strip()} {content.decode()}")
        return content

    def ask(self, method: str, target: str, body: object = None) -> Any:
        return json.loads(self.send(method, target, body))

    def match(self, values: dict[str, str]) -> None:
        if not self.ask("POST", "/api/match", {"values": values})["matches"]:
            raise Failure("a copy of a stored record matched none")

    def rank(self, name: dict[str, str]) -> None:
        if not self.ask("POST", "/api/match", {"values": name} | TOP_10)["matches"]:
            raise Failure("a stored record's name found none")

    def records(self) -> int:
        return int(self.ask("GET", "/api/status")["records"])

    def close(self) -> None:
        self.replies.close()
        self.socket.close()


def is_active(port: int) -> bool:
    try:
        with closing(Client(port, "")) as client:
            return bool(client.ask("GET", "/healthz")["status"] == "active")
    except (ConnectionError, Failure):
        return False


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def milliseconds(action: Callable[[], object]) -> float:
    began = time.monotonic()
    action()
    return 1000 * (time.monotonic() - began)


def time_matches(match: Callable[[dict[str, str]], None], queries: list[dict[str, str]],
                 seconds: float) -> list[float]:
    times: list[float] = []
    end, turns = time.monotonic() + seconds, cycle(queries)
    while len(times) < 2 or time.monotonic() < end:
        times.append(milliseconds(partial(match, next(turns))))
    return times


def time_batch(client: Client, queries: list[dict[str, str]], terms: dict[str, int]) -> float:
    """The median, up to the reply's last byte."""
    records = [{"values": values} for values in islice(cycle(queries), BATCH)]
    body = terms | {"records": records}
    replies: list[bytes] = []
    times = [milliseconds(lambda: replies.append(client.send("POST", "/api/match", body)))
             for _ in range(BATCHES)]
    if sum(bool(result["matches"]) for result in json.loads(replies[-1])["results"]) != BATCH:
        raise Failure("a copy of a stored record matched none in a batch")
    return statistics.median(times)


def time_matches_while_learning(client: Client, learner: Client, queries: list[dict[str, str]]) -> float:
    """The slowest."""
    times: list[float] = []
    turns = cycle(queries)
    with ThreadPoolExecutor(1) as thread:
        learning = thread.submit(learner.send, "POST", "/api/learn")
        while not times or not learning.done():
            times.append(milliseconds(partial(client.match, next(turns))))
        learning.result()
    return max(times)


def time_look_ups(client: Client, learner: Client, queries: list[dict[str, str]], seconds: float) -> Figures:
    names = [{column: query[column] for column in NAME} for query in queries
             if all(query[column] for column in NAME)]
    return {"name": statistics.median(time_matches(client.rank, names, seconds)),
            "batch": time_batch(client, queries, {}),
            "batch of names": time_batch(client, names, TOP_10),
            "learning": time_matches_while_learning(client, learner, queries)}


def time_answers(client: Client) -> list[float]:
    """From sending a true answer to having the next question."""
    times: list[float] = []
    questions = client.ask("GET", "/api/review")["questions"]
    while questions and len(times) < ANSWERS:
        began, a, b = time.monotonic(), questions[0]["id_a"], questions[0]["id_b"]
        answer = "same" if a.split("-")[1] == b.split("-")[1] else "different"
        client.ask("POST", "/api/decisions", {"decisions": [{"id_a": a, "id_b": b, "decision": answer}]})
        questions = client.ask("GET", "/api/review")["questions"]
        times.append(1000 * (time.monotonic() - began))
    if not times:
        raise Failure("the review had no question; use more records")
    return times


def feed(pipe: IO[bytes], lines: Iterator[str], rate: int, seconds: float) -> None:
    began, sent = time.monotonic(), 0
    while time.monotonic() < began + seconds:
        pipe.write("".join(islice(lines, ROWS_AT_A_TIME)).encode())
        pipe.flush()
        sent += ROWS_AT_A_TIME
        time.sleep(max(0, began + sent / rate - time.monotonic()))


def time_crowd(connect: Callable[[], "closing[Client]"], queries: list[dict[str, str]],
               ingest: Callable[[], None], seconds: float) -> Figures:
    def member(number: int) -> list[float]:
        with connect() as own:
            return time_matches(own.match, queries[number::CLIENTS], seconds)

    with connect() as client, ThreadPoolExecutor(CLIENTS + 1) as threads:
        client.match(queries[0])  # as with clients that were there before the input sped up
        stored, began = client.records(), time.monotonic()
        feeding = threads.submit(ingest)
        times = [each for own in threads.map(member, range(CLIENTS)) for each in own]
        stored, taken = client.records() - stored, time.monotonic() - began
        feeding.result()
    return {"median": statistics.median(times), "slowest": max(times), "matches": len(times) / taken,
            "p99": statistics.quantiles(times, n=100, method="inclusive")[98], "stored": stored / taken}


def serve(setup: Setup, case: Case, _with_peer: bool) -> Run:
    people = setup.data.people(case.records, heavy=True)
    header, *sample = islice(data.rows(people), SAMPLE + 1)
    queries = [dict(zip(header[1:], row[1:])) for row in sample if row[0].endswith("-org")]
    fed = [",".join(row[1:]) for row in islice(data.body(people), SAMPLE, 100 * SAMPLE)]
    fed = fed or [",".join(row[1:]) for row in sample]
    seconds = setup.watch_seconds

    def run(folder: Path) -> Sides:
        state: list[str | Path] = ["--state", folder / "state"]
        measure.run([*setup.run_command(people, case.setting, folder), *state])
        port, token = free_port(), secrets.token_hex()
        lines = (f"rec-{number}-org,{row}\n" for number, row in zip(count(case.records), cycle(fed)))

        def connect() -> "closing[Client]":
            return closing(Client(port, token))

        with measure.started(["env", f"DOPPEL_TOKEN={token}", setup.doppel, "serve", "-", *state, "--listen",
                              str(port), "--out", folder]) as process:
            assert process.stdin
            process.stdin.write(",".join(header).encode() + b"\n")
            process.stdin.flush()
            while not is_active(port):
                if process.poll() is not None:
                    raise Failure(f"{case}: doppel serve ended with status {process.returncode}")
                time.sleep(0.1)
            with connect() as client:
                yield "served", {
                    "bare": statistics.median(milliseconds(partial(client.send, "HEAD", "/"))
                                              for _ in range(100)),
                    "match": statistics.median(time_matches(client.match, queries, seconds)),
                    "first question": milliseconds(partial(client.send, "GET", "/api/review")),
                    "next question": max(time_answers(client))}
            with connect() as client, connect() as learner:
                yield "look-ups", time_look_ups(client, learner, queries, seconds)
            for load, rate in OFFERED_A_SECOND.items():
                ingest = partial(feed, process.stdin, lines, rate, seconds)
                yield load, {"offered": rate} | time_crowd(connect, queries, ingest, seconds)
            process.terminate()
            process.communicate()
    return run
