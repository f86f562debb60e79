import csv
import sys
from collections import Counter

if len(sys.argv) != 3:
    sys.exit("Usage: report.py SALES REPORT")
totals: "Counter[str]" = Counter()
try:
    with open(sys.argv[1], newline="") as sales:
        for row in csv.DictReader(sales):
            totals[row["item"]] = int(row["count"])
except OSError:
    sys.exit(f"Cannot read {sys.argv[1]}")
with open(sys.argv[2], "w") as report:
    for item in sorted(totals):
        print(f"{item}: {totals[item]}", file=report)
print(f"Wrote {len(totals)} items to {sys.argv[2]}")
