"""A client for `doppel serve`. The answers' members are those of the server's /openapi.json."""

import http.client
import io
import json
import os
from collections.abc import Iterator, Mapping
from itertools import islice
from numbers import Integral
from typing import NotRequired, TypedDict, cast
from urllib.parse import parse_qs, urlencode, urlsplit

import pyarrow as pa

from .arguments import DECISION_COLUMNS, decision_table, flat_ids
from .errors import DoppelError, InputError, ServerError
from .frames import frame_of, row_text
from .names import bare
from .results import Json, Report
from .text import cell_text, read_result

Values = dict[str, str | None]
RECORDS_IN_A_REQUEST = 1000
MATCHES_IN_A_REPLY = 64_000


class Record(TypedDict):
    id: str
    values: Values
    cluster_id: str | None


class Match(Record):
    score: float
    # Only with a threshold or a limit, or from match_many:
    match: NotRequired[bool]
    reason: NotRequired[str]


class Question(TypedDict):
    id_a: str
    id_b: str
    score: float
    values_a: Values
    values_b: Values


def rows_text(rows: object) -> Iterator[Values]:
    if isinstance(rows, list | tuple | Iterator):
        yield from map(row_text, rows)
        return
    frame = frame_of(rows)
    table = pa.table({str(label): frame.text_of(label) for label in frame.labels})
    for batch in table.to_batches(RECORDS_IN_A_REQUEST):
        yield from batch.to_pylist()


def match_terms(threshold: float | None, limit: int | None) -> Json:
    return {name: value for name, value in (("threshold", threshold), ("limit", limit)) if value is not None}


def plain_value(value: object) -> object:
    """For what the json module cannot write, such as NumPy's numbers."""
    if not hasattr(value, "tolist"):
        raise InputError(f"{type(value).__name__} cannot be sent as JSON; give a text or a number")
    return value.tolist()


class Client:
    """`url` may be the link that the server prints, which holds the token. Otherwise the token is `token`, or
    else the environment variable DOPPEL_TOKEN. Threads may share a client."""

    def __init__(self, url: str, token: str | None = None, timeout: float | None = None) -> None:
        self._url, self._timeout = urlsplit(str(url)), timeout
        if self._url.scheme not in ("http", "https") or not self._url.hostname:
            raise InputError("the server's URL must begin with http:// or https:// and a host")
        in_link = parse_qs(self._url.fragment.replace("+", "%2B")).get("token", [""])[0]
        self._token = token or in_link or os.environ.get("DOPPEL_TOKEN", "")

    def request(self, method: str, route: str, body: Json | None = None, **query: object) -> bytes:
        """Any route under /api."""
        kind = http.client.HTTPSConnection if self._url.scheme == "https" else http.client.HTTPConnection
        connection = kind(self._url.netloc, timeout=self._timeout)
        target = f"{self._url.path.rstrip('/')}/api/{route}" + (f"?{urlencode(query)}" if query else "")
        try:
            connection.request(
                method,
                target,
                None if body is None else json.dumps(body, default=plain_value).encode(),
                {"Authorization": f"Bearer {self._token}", "Content-Type": "application/json"},
            )
            response = connection.getresponse()
            content = response.read()
        except (OSError, http.client.HTTPException) as cause:
            raise DoppelError(
                f"no answer from {self._url.netloc}: {cause}; is doppel serve running?"
            ) from cause
        finally:
            connection.close()
        if response.status == http.HTTPStatus.OK:
            return content
        is_json = response.headers.get_content_type() == "application/json"
        refusal = json.loads(content) if is_json else {}
        raise ServerError(refusal.get("error", response.reason), response.status, refusal.get("index"))

    def _ask(self, method: str, route: str, body: Json | None = None, **query: object) -> Json:
        return cast(Json, json.loads(self.request(method, route, body, **query)))

    def status(self) -> Json:
        return self._ask("GET", "status")

    def match(
        self, values: Mapping[str, object], *, threshold: float | None = None, limit: int | None = None
    ) -> list[Match]:
        """The stored records that match this one, best first. It is not stored. With a `threshold`, the
        candidates that have at least that score, whether they match or not."""
        body = {"values": row_text(values)} | match_terms(threshold, limit)
        return list(self._ask("POST", "match", body)["matches"])

    def match_many(
        self, rows: object, *, threshold: float | None = None, limit: int | None = None
    ) -> list[list[Match]]:
        """The same for each row of a table or of a list of dicts, in few requests."""
        records, terms = ({"values": values} for values in rows_text(rows)), match_terms(threshold, limit)
        if not isinstance(limit, Integral | None):
            raise InputError(f"limit is {limit!r}; give a whole number")
        most = max(1, min(RECORDS_IN_A_REQUEST, MATCHES_IN_A_REPLY // (limit or 1)))
        found: list[list[Match]] = []
        while batch := list(islice(records, most)):
            try:
                results = self._ask("POST", "match", {"records": batch} | terms)["results"]
            except ServerError as refusal:
                if refusal.index is not None:
                    refusal.index += len(found)
                raise
            found += [each["matches"] for each in results]
        return found

    def add(self, rows: object) -> list[Json]:
        """Stores a table or a list of dicts, in place of any records with the same ids. Gives each row's
        `id`, `result` and `cluster_id`. If it fails, the rows of earlier requests stay stored."""
        id_column = self.status()["id_column"] or "id"
        id_name = None if "+" in id_column else bare(id_column)  # the server joins an id from its parts

        def record(values: Values) -> Json:
            id = next((values.pop(name) for name in list(values) if bare(name) == id_name), None)
            return {"values": values} | ({} if id is None else {"id": id})

        records = map(record, rows_text(rows))
        outcomes: list[Json] = []
        while batch := list(islice(records, RECORDS_IN_A_REQUEST)):
            try:
                outcomes += self._ask("POST", "records", {"records": batch})["records"]
            except ServerError as refusal:
                if refusal.index is not None:
                    refusal.index += len(outcomes)
                refusal.add_note(f"The first {len(outcomes)} rows were stored.")
                raise
        return outcomes

    def get(self, id: object) -> Record:
        return cast(Record, self._ask("GET", "records", id=cell_text(id)))

    def delete(self, *ids: object) -> Json:
        """Erases records, given by their ids or by lists of them. Gives how many were `deleted`, and the
        `unknown` ids."""
        return self._ask("POST", "records/delete", {"ids": flat_ids(ids)})

    def search(self, words: str, limit: int = 50) -> list[Record]:
        return list(self._ask("GET", "search", q=words, limit=limit)["records"])

    def cluster(self, id: object) -> Json:
        """The cluster of a record: its `records`, `merged` record and `links`."""
        return self._ask("GET", "cluster", id=cell_text(id))

    def explain(self, id_a: object, id_b: object) -> Json:
        return self._ask("GET", "explanation", a=cell_text(id_a), b=cell_text(id_b))

    def review(self, count: int = 1) -> list[Question]:
        """The pairs whose answers would teach the most."""
        return list(self._ask("GET", "review", count=count)["questions"])

    def decide(self, decisions: object, by: str = "api") -> None:
        """Applies all the decisions, or none of them. They are a table with `id_a`, `id_b` and `decision`,
        or a list of such triples. A row whose decision is empty is passed over."""
        rows = list(rows_text(decision_table(decisions)))
        if any(name not in row for row in rows for name in DECISION_COLUMNS):
            raise InputError("a decision needs the columns id_a, id_b and decision")
        answered = [{name: row[name] for name in DECISION_COLUMNS} for row in rows if row["decision"]]
        try:
            self._ask("POST", "decisions", {"by": by, "decisions": answered})
        except ServerError as refusal:
            if refusal.index is not None:
                refusal.index = [place for place, row in enumerate(rows) if row["decision"]][refusal.index]
            raise

    def learn(self) -> None:
        """Judges all records again by what the decisions teach."""
        self._ask("POST", "learn", {})

    def table(self, name: str = "clusters") -> pa.Table:
        """A result file of the state as it is now, such as `records`, with its cells as text."""
        return read_result(io.BytesIO(self.request("GET", "download", file=f"{name}.csv")))

    def report(self) -> Report:
        page = self.request("GET", "download", file="report.html").decode()
        return Report(self._ask("GET", "report")["report"], page)
