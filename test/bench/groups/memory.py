"""How far a backend's private memory grows, as the kernel sees it."""

import os
import re
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from contenders import Query, Sample, joiner
from jobs import ANALYZE, JOBS, Job, check_signs
from model import CaseError, Options, Row, Table, format_number, format_time

MEGABYTE = 2**20
HASH_MEM_MULTIPLIER = 2


def memory_of(pid: int) -> int:
    """Its private memory, and the segments that it shares with its workers."""
    status, maps = (Path(f"/proc/{pid}/{name}").read_text("utf-8") for name in ("status", "maps"))
    segments = re.findall(r"^(\w+)-(\w+) .*/PostgreSQL\.\d+", maps, re.MULTILINE)
    private = 1024 * int(re.findall(r"RssAnon:\s*(\d+)", status)[0])
    return private + sum(int(end, 16) - int(start, 16) for start, end in segments)


def watch(query: Query, options: Options, prefix: str = "") -> tuple[float, Sample]:
    """Runs the query, and also gives its peak in megabytes."""
    with query.under({"statement_timeout": "300s", **options.settings}).session() as connection:
        pid = connection.info.backend_pid
        start = peak = memory_of(pid)
        with ThreadPoolExecutor(1) as pool:
            running = pool.submit(replace(query, sql=prefix + query.sql).run, connection)
            while not running.done():
                peak = max(peak, memory_of(pid))
                time.sleep(0.001)
    return (peak - start) / MEGABYTE, running.result()


def growth_of(query: Query, count: int, options: Options) -> tuple[float, float]:
    """The peak and the time of a query whose first value must be this count."""
    query.under(options.settings).investigate(options)
    growth, sample = watch(query, options)
    if sample.answer[0][0] != str(count):
        raise CaseError(f"the count is {sample.answer[0][0]}, and should be {count}")
    return growth, sample.seconds


def megabytes(amount: float) -> str:
    return f"{format_number(amount)} MB"


def judged(row: Row, seconds: float, growth: float, work_mem: int) -> Row:
    budget = work_mem * HASH_MEM_MULTIPLIER
    row.cells |= {"time": format_time(seconds), "budget": f"{budget} MB", "peak": megabytes(growth)}
    row.judge(
        f"at most 1.2× the budget (is {format_number(growth / budget)}×)", growth <= 1.2 * budget
    )
    return row


@dataclass
class WithinBudget:
    name: str
    title: str
    call: str
    count: int
    work_mem: int = 4

    def measure(self, options: Options) -> Row:
        call = f"joiner.join({self.call}, master => 't2')"
        sql = f"SELECT count(*), sum(value) FROM {call} AS t(value int)"
        query = joiner(sql, f"{self.work_mem}MB")
        growth, seconds = growth_of(query, self.count, options)
        row = Row(self.title, {"strategy": query.strategies()})
        return judged(row, seconds, growth, self.work_mem)


@dataclass
class Watched:
    name: str
    title: str
    job: Job

    def measure(self, options: Options) -> Row:
        query = self.job.query("huge")
        query.under(options.settings).investigate(options)
        growth, sample = watch(query, options, f"{ANALYZE} ")
        check_signs(sample, self.job.signs)
        work_mem = self.job.work_mem("huge") * self.job.budgets
        return judged(Row(self.title), sample.seconds, growth, work_mem)


@dataclass
class Constant:
    """A job takes no more memory than the same job at a small fraction of the size."""

    name: str
    title: str
    sizes: tuple[int, int]
    job: Callable[[int], Query]

    def measure(self, options: Options) -> Row:
        (small, _), (large, seconds) = (
            growth_of(self.job(size), size, options) for size in self.sizes
        )
        row = Row(self.title, {"time": format_time(seconds), "peak": megabytes(large)})
        row.cells["peak of a small job"] = f"{megabytes(small)} for {self.sizes[0]:,}"
        row.judge("at most 1 MB more", large <= small + 1)
        return row


@dataclass
class AgainstHashJoin:
    name: str
    title: str

    def measure(self, options: Options) -> Row:
        sql = "SELECT count(*), sum(value) FROM readings JOIN devices USING (key)"
        ours, _ = growth_of(joiner(sql), 2_000_000, options)
        row = Row(self.title, {"strategy": joiner(sql).strategies(), "joiner": megabytes(ours)})
        if not options.joiner_only:
            theirs, _ = growth_of(Query(sql, {"work_mem": "1GB"}), 2_000_000, options)
            row.cells["Hash Join"] = megabytes(theirs)
            row.judge("no more than Hash Join", ours <= theirs)
        return row


def product(rows: int) -> Query:
    table = {10**6: "hundred", 10**9: "thousand"}[rows]
    source = f"joiner.product(ARRAY['{table}', '{table}', '{table}'])"
    return joiner(f"SELECT count(t3_n) FROM joiner.rows({source}) AS t(t3_n int)", "4MB")


def csv_file(lines: int) -> Query:
    """Lines of 100 bytes."""
    path = Path(os.environ["BENCH_FOLDER"], f"{lines}.csv")
    block = "".join(f"{n:04},{'x' * 94}\n" for n in range(1, 1001))
    header = "id,note\n"
    if not path.exists() or path.stat().st_size != len(header) + 100 * lines:
        with path.open("w", encoding="ascii") as file:
            file.writelines([header, *[block] * (lines // 1000)])
    source = f"joiner.csv('{path}', types => 'id int')"
    call = f"joiner.join({source}, 'thousand', keys => 'id = n', master => 't2')"
    return joiner(f"SELECT count(*), max(note) FROM {call} AS t(note text)", "4MB")


SPARSE = "'sparse_probes', 'sparse_20m', keys => 'probe = key'"
RANGES = "'range_probes', 'ranges_4m', condition =>"
BUDGETS = [
    WithinBudget("hash", "20M keys", SPARSE, 1_000_000),
    WithinBudget("hash_roomy", "20M keys, work_mem 64MB", SPARSE, 1_000_000, work_mem=64),
    WithinBudget(
        "one_key",
        "20M rows with one key",
        "'few_probes', 'one_key_20m', keys => 'probe = key'",
        20_000_000,
    ),
    WithinBudget("range", "3.85M ranges", f"{RANGES} 'probe BETWEEN low AND high'", 38_500),
    WithinBudget("arms", "3.85M rows, OR", f"{RANGES} 'probe = low + 2 OR probe = high'", 38_500),
    WithinBudget(
        "merge",
        "20M keys, sorted",
        "'TABLE sparse_probes', 'TABLE sparse_20m', keys => 'probe = key', sorted => true",
        1_000_000,
    ),
    WithinBudget(
        "loop",
        "20M rows",
        "'few_probes', 'sparse_20m', condition => '(probe + value) % 2 = 0'",
        20_000_000,
    ),
]

STREAMS = [
    Constant("product", "a product of a billion rows", (10**6, 10**9), product),
    Constant("file", "a 2 GB CSV file as the detail", (200_000, 21_500_000), csv_file),
]

TABLES = [
    Table("A master ten times as large", BUDGETS),
    Table("Further phases, with 20M rows", [Watched(job.name, job.title, job) for job in JOBS]),
    Table("The cache", [AgainstHashJoin("per_row", "2M bigint keys, each with an integer")]),
    Table("Streams", STREAMS),
]
