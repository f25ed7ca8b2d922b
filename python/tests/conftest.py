"""The tests run the real program, which DOPPEL names. A warning that a test does not expect fails it."""

import os
from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).resolve().parents[2]
SAMPLE = ROOT / "datasets/sample.csv"
DOPPEL = os.environ["DOPPEL"] = os.path.abspath(os.environ.get("DOPPEL", ROOT / "build/doppel"))


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def people() -> pd.DataFrame:
    """Rows "k" and "m" are one person, and only "m" has her phone."""
    return pd.DataFrame(
        {
            "id": [2**62 + 1, 2**62 + 2, 2**62 + 3, 2**62 + 4],
            "name": ["Nora Pickering", "João Araújo", "Nora Pickering", '=Cy "The Man",\nYoung'],
            "born": pd.to_datetime(pd.Series(["1983-04-19", None, "1983-04-19", "1951-11-02"])),
            "zip": ["04106", "00501", "04106", None],
            "phone": pd.array([None, 2**53 + 1, 5036112048, None], dtype="Int64"),
            "email": ["nora@example.org", "joao@example.com", "nora@example.org", None],
            "status": pd.Categorical(["new", "old", "new", "old"]),
        }
    ).set_axis(pd.Index(["k", "z", "m", "a"], name="key"))
