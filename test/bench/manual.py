"""Quotes a few lines of results.md in the manual, and draws its chart from the same lines."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import chart
from model import Row


@dataclass(frozen=True)
class Quote:
    label: str
    group: str
    case: str  # the title of the group's first row that has it


@dataclass(frozen=True)
class Excerpt:
    columns: Sequence[str]
    quotes: Sequence[Quote]


def excerpt(columns: str, *quotes: tuple[str, str, str]) -> Excerpt:
    return Excerpt(columns.split(", "), [Quote(*quote) for quote in quotes])


EXCERPTS = {
    "workloads": excerpt(
        "joiner, stock, DuckDB, cut off",
        ("TPC-DS, two processes, work_mem 64MB", "tpcds", "geometric mean, default costs"),
        ("TPC-DS, default settings", "tpcds_defaults", "geometric mean, default settings"),
        ("TPC-H query shapes", "tpch", "geometric mean of the 22 queries"),
    ),
    "kinds": excerpt(
        "joiner, stock, DuckDB, one-thread DuckDB",
        ("5M rows against 10k integer keys", "equality", "10k integer keys"),
        ("the same under `GROUP BY`", "equality", "10k integer keys, under GROUP BY"),
        ("5M rows against 2M keys", "equality", "2M sparse bigint keys"),
        ("the same at work_mem 4MB", "equality", "2M keys, both at work_mem 4MB"),
        ("5M rows against 500k text keys", "equality", "500k text keys"),
        ("5M rows, anti join", "equality", "500k keys, anti join"),
        ("as-of, 2M rows a side", "subqueries", "as-of, 2M rows against 2M, 1,000 keys"),
        ("as-of", "subqueries", "as-of"),
        ("correlated aggregate", "subqueries", "an aggregate in `WHERE`"),
        ("point in range", "ranges", "point in range"),
        ("OR of two equalities", "ranges", "OR of two equalities"),
        ("NULL-safe equality", "ranges", "NULL-safe equality"),
        ("prefix", "subqueries", "`LIKE` a prefix"),
        ("array element", "subqueries", "`= ANY` of an array column"),
        ("`UPDATE` by a range", "ranges", "`UPDATE`, point in range"),
    ),
    "foreign": excerpt(
        "joiner, stock, tuned, by hand",
        ("1,000 keys against 2M remote rows", "foreign", "1,000 keys, remote index"),
        ("the same as an `UPDATE`", "foreign", "`UPDATE ... FROM` the remote table"),
        ("1,000 keys against 1M rows in MariaDB", "foreign", "1,000 keys, MariaDB, 1M rows"),
        (
            "all of 600,000 remote rows, 2 ms away",
            "foreign",
            "600,000 rows, through a relay that adds 2 ms",
        ),
    ),
    "diff": excerpt("joiner, stock", ("diff of 2M rows a side", "diff", "two local tables")),
    "files": excerpt(
        "joiner, file_fdw, plain and clean",
        ("1M lines joined with 100k rows", "overheads", "1M lines joined with 100k rows"),
        ("1M lines with `rejects`, every tenth bad", "files", "`rejects`, every tenth row bad"),
        ("1M lines in gzip", "files", "gzip"),
    ),
    "loading": excerpt(
        "joiner, not loaded",
        ("pgbench, a small indexed join", "overheads", "pgbench, a small indexed join"),
    ),
    "cancel": excerpt(
        "caching and indexing, probing, unmatched rows, spilled, parallel",
        ("equality", "cancel", "equality"),
        ("point in range", "cancel", "point in range"),
    ),
    "large_cancel": excerpt(
        "2M rows, 20M rows",
        ("a group for each row", "cancel", "a group for each row"),
        ("a spilled `OR`", "cancel", "an `OR` in turns"),
        ("a cache shared with a worker", "cancel", "a cache that a worker helps to index"),
    ),
}


def section_of(results: str, group: str) -> list[str]:
    body = results.split(f"<!-- {group} -->")[1].split(f"<!-- /{group} -->")[0]
    return body.strip().splitlines()


def find_cells(section: Sequence[str], case: str) -> dict[str, str]:
    columns: list[str] = []
    for line in section:
        cells = [cell.strip() for cell in line.strip("|").split("|")]
        if cells[0] == "case":
            columns = cells
        elif cells[0] == case:
            return dict(zip(columns, cells, strict=True))
    return {}


def fullest(lines: Sequence[str]) -> list[str]:
    """Leaves out a line if another says all that it does."""
    facts = {line: set(re.split("[,;] ", line)) for line in lines}
    return [line for line in facts if not any(facts[line] < other for other in facts.values())]


def quote_rows(results: str, chosen: Excerpt) -> tuple[list[Row], list[str]]:
    """The rows that have been measured, and the lines that say on what."""
    rows, circumstances = [], []
    for quote in chosen.quotes:
        section = section_of(results, quote.group)
        if cells := find_cells(section, quote.case):
            rows.append(Row(quote.label, {c: cells[c] for c in chosen.columns if cells.get(c)}))
            circumstances.append(section[-1])
    return rows, fullest(circumstances)


def bars_of(rows: Mapping[str, Sequence[Row]]) -> Iterator[chart.Bar]:
    for name, section in rows.items():
        for row in section:
            if speedup := re.search(r"\(([\d.]+)×\)", row.cells.get("stock", "")):
                yield chart.Bar(name, row.title.replace("`", ""), float(speedup[1]))
