"""The manual's page of figures: each suite's headline rows, and every target that it misses."""

import re
from pathlib import Path

PAGE = Path(__file__).resolve().parents[1] / "docs" / "benchmarks.md"
VERDICTS = {True: "met", False: "**missed**", None: ""}
# What the names of a suite's headline rows match.
HEADLINES = {
    "analysis": r"(Diagnose|Sensitivity), |The best|Every variable|300 variables and 400",
    "applications": r"Case study [123]$|Mean of|100,000 learning|Support of",
    "calculator": r"frame (4|16|20)\b",
    "canvas": r"Click a finding|drag all 500|show 5,000",
    "commands": r"--help|diagnosis|`(learn|compare|predict|score|cross|demo)|[Ff]irst|prepare",
    "data_files": r"Read 1,000,000|300 variables|alarm",
    "editing": r"(open a table|type a mass), 100,000",
    "endurance": r".",
    "fault_trees": r"^(baobab1|edfpa15r|jbd9601), |8,760|1,000 inputs",
    "fitting": r"round of EM|worst marginal|held-out",
    "formats": r"Open (BIF|\.dsnet), (600|262)",
    "inference": r"^(alarm|andes|captain|loopy|munin)|new plan$",
    "learning": r"^300 variables|^alarm, 5,000|records, by_state DAGs: skeleton",
    "learning_real": r"alarm.*settled|^Learning|soybean.arff|masculinity.*log",
    "prediction": r"30% gaps$|million|Ten-fold|two errors",
    "ranges": r"Star Wars|baobab1|Joint",
    "records": r"alarm|A million records from|Ten million",
    "sampling": r"standard error 0.005|networks",
    "target": r"Mean of",
    "validation": r"refuted: alarm|Whole verdict|PDF report.*300|No arcs: soybean",
    "window": r"launch|1,000,000|Cancel",
}


def shortened(name, section):
    """Return a suite's section with only the rows that the page keeps, and a count of the rest."""
    method, rule, table = section.partition("|---|---|---|---|\n")
    rows = [line for line in table.splitlines() if line.startswith("| ")]
    met, missed = (sum(row.endswith(f"| {VERDICTS[v]} |") for row in rows) for v in (True, False))
    kept = [
        f"{row}\n"
        for row in rows
        if VERDICTS[False] in row or re.search(HEADLINES[name], row.split(" | ")[0][2:])
    ]
    count = f"Targets met: {met} of {met + missed}.\n\n" if met + missed else ""
    return f"{method}{rule}{''.join(kept)}\n{count}"


def save(name, section):
    """Replace a suite's section of the page."""
    sections = re.split(r"(?m)^(?=## )", PAGE.read_text("utf-8").rstrip() + "\n\n")
    by_title = {each.partition("\n")[0]: each for each in sections}
    by_title[f"## {name}"] = shortened(name, section)
    PAGE.write_text("".join(by_title.values()).rstrip() + "\n", "utf-8")
