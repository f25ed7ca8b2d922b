"""For `make bench`: prints the seconds from a pandas data frame of a CSV file's rows to its clusters."""

import sys
import time

import pandas as pd

import doppel

table = pd.read_csv(sys.argv[1], dtype=str, skipinitialspace=True)
began = time.monotonic()
result = doppel.dedupe(table, progress=False)
print(time.monotonic() - began, len(result.merged))
