"""The part of the benchmark that times doppel serve, as its clients see it."""

import http.client
import json
import secrets
import socket
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import IO, Any

import data
import measure
from measure import Failure
from parts import Run, Setup, Sides
from results import Case

CLIENTS = 20
SAMPLE = 1_000  # stored records, which are looked up and fed again in turn
FED_A_SECOND, FEEDS_A_SECOND = 2_000, 20
ANSWERS = 10


@dataclass(frozen=True)
class Client:
    connection: http.client.HTTPConnection
    token: str

    def send(self, method: str, target: str, body: object = None) -> bytes:
        self.connection.request(method, target, None if body is None else json.dumps(body).encode(),
                                {"Authorization": f"Bearer {self.token}"})
        response = self.connection.getresponse()
        content = response.read()
        if response.status != 200:
            raise Failure(f"{method} {target}: {response.status} {content.decode()}")
        return content

    def ask(self, method: str, target: str, body: object = None) -> Any:
        return json.loads(self.send(method, target, body))

    def match(self, values: dict[str, str]) -> None:
        if not self.ask("POST", "/api/match", {"values": values})["matches"]:
            raise Failure("a copy of a stored record matched none")

    def is_active(self) -> bool:
        try:
            return bool(self.ask("GET", "/healthz")["status"] == "active")
        except (ConnectionError, Failure):
            self.connection.close()
            return False

    def close(self) -> None:
        self.connection.close()


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def milliseconds(action: Callable[[], object]) -> float:
    began = time.monotonic()
    action()
    return 1000 * (time.monotonic() - began)


def time_matches(client: Client, queries: list[dict[str, str]], seconds: float) -> list[float]:
    times: list[float] = []
    end, turns = time.monotonic() + seconds, cycle(queries)
    while len(times) < 2 or time.monotonic() < end:
        times.append(milliseconds(partial(client.match, next(turns))))
    return times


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


def feed(pipe: IO[bytes], rows: list[list[str]], first_id: int, seconds: float) -> float:
    """Returns the records a second, which are fewer than planned if the topology takes no more."""
    began, turns, count = time.monotonic(), cycle(rows), 0
    while time.monotonic() < began + seconds:
        for row in islice(turns, FED_A_SECOND // FEEDS_A_SECOND):
            pipe.write(",".join([f"rec-{first_id + count}-org", *row[1:]]).encode() + b"\n")
            count += 1
        pipe.flush()
        time.sleep(max(0, began + count / FED_A_SECOND - time.monotonic()))
    return count / (time.monotonic() - began)


def serve(setup: Setup, case: Case, _with_peer: bool) -> Run:
    people = setup.data.people(case.records, heavy=True)
    header, *sample = islice(data.rows(people), SAMPLE + 1)
    queries = [dict(zip(header[1:], row[1:])) for row in sample if row[0].endswith("-org")]
    fed = list(islice(data.body(people), SAMPLE, 100 * SAMPLE)) or sample
    seconds = setup.watch_seconds

    def run(folder: Path) -> Sides:
        state: list[str | Path] = ["--state", folder / "state"]
        measure.run([*setup.run_command(people, case.setting, folder), *state])
        port, token = free_port(), secrets.token_hex()

        def connect() -> "closing[Client]":
            return closing(Client(http.client.HTTPConnection("127.0.0.1", port), token))

        def crowd_member(number: int) -> list[float]:
            with connect() as member:
                return time_matches(member, queries[number::CLIENTS], seconds)

        with measure.started(["env", f"DOPPEL_TOKEN={token}", setup.doppel, "serve", "-", *state, "--listen",
                              str(port), "--out", folder]) as process, connect() as client:
            assert process.stdin
            process.stdin.write(",".join(header).encode() + b"\n")
            process.stdin.flush()
            while not client.is_active():
                if process.poll() is not None:
                    raise Failure(f"{case}: doppel serve ended with status {process.returncode}")
                time.sleep(0.1)
            figures = {"bare": statistics.median(milliseconds(partial(client.send, "HEAD", "/"))
                                                 for _ in range(100)),
                       "match": statistics.median(time_matches(client, queries, seconds)),
                       "first question": milliseconds(partial(client.send, "GET", "/api/review")),
                       "next question": max(time_answers(client))}
            with ThreadPoolExecutor(CLIENTS + 1) as threads:
                rate = threads.submit(feed, process.stdin, fed, case.records, seconds)
                times = [each for own in threads.map(crowd_member, range(CLIENTS)) for each in own]
            figures |= {"crowd": statistics.quantiles(times, n=100, method="inclusive")[98],
                        "fed": rate.result()}
            process.terminate()
            process.communicate()
        yield "served", figures
    return run
