"""How soon a join stops, in each phase of each strategy."""

import time
from contextlib import suppress
from dataclasses import dataclass, replace
from threading import Timer

from psycopg.errors import QueryCanceled
from psycopg.pq import TransactionStatus

from contenders import Connection, Query, joiner
from jobs import ANALYZE, JOBS, Job, check_signs
from model import CaseError, Options, Row, Table, format_time

GOAL_SECONDS = 0.1


@dataclass(frozen=True)
class Phase:
    """A statement that spends its time in one phase of a query; {} stands for the query."""

    name: str
    detail: str
    master: str
    before: str
    statement: str
    work_mem: str = "1GB"
    signs: tuple[str, ...] = ()  # that the statement must print
    moments: int = 6


CURSOR = "DECLARE rows NO SCROLL CURSOR FOR {}"
WORKER = "SET LOCAL max_parallel_workers_per_gather = 1; SET LOCAL parallel_setup_cost = 0"
EXPLAINED = ANALYZE + " {}"
COUNT = ANALYZE + " SELECT count(*) FROM ({}) AS joined"
PHASES = (
    Phase("caching and indexing", "small", "large", CURSOR, "MOVE rows"),
    Phase("probing", "large", "small", CURSOR, "MOVE ALL rows"),
    Phase("unmatched rows", "small", "large", f"{CURSOR}; MOVE 100 rows", "MOVE ALL rows"),
    Phase("spilled", "small", "large", CURSOR, "MOVE ALL rows", work_mem="4MB"),
    Phase("parallel", "large", "small", WORKER, COUNT, signs=("Workers Launched: 1",)),
)
# A merge does all of its work at once, and in one process.
MERGING = Phase("probing", "large", "large", CURSOR, "MOVE ALL rows")


def interrupt_with_request(connection: Connection, statement: str, seconds: float) -> None:
    timer = Timer(seconds, connection.cancel)
    timer.start()
    try:
        connection.execute(statement)
    finally:
        timer.cancel()
        timer.join()


def interrupt_with_timeout(connection: Connection, statement: str, seconds: float) -> None:
    timeout = max(1, round(seconds * 1000))
    connection.execute(f"SET LOCAL statement_timeout = {timeout}; {statement}")


def roll_back(connection: Connection) -> None:
    """An interrupt that just misses its statement may hit this one."""
    while connection.info.transaction_status != TransactionStatus.IDLE:
        with suppress(QueryCanceled):
            connection.execute("ROLLBACK")


def longest_delay(query: Query, phase: Phase) -> float:
    """Times the phase, then interrupts it at moments spread over that time."""
    before = f"BEGIN; {phase.before.format(query.sql)}"
    statement = phase.statement.format(query.sql)
    delays: list[float] = []
    with query.session() as connection:
        connection.execute(before)
        timed = replace(query, sql=statement).run(connection)
        check_signs(timed, phase.signs)
        connection.execute("ROLLBACK")

        for number in range(phase.moments):
            moment = timed.seconds * (number + 0.5) / phase.moments
            interrupt = interrupt_with_request if number % 2 else interrupt_with_timeout
            connection.execute(before)
            start = time.perf_counter()
            with suppress(QueryCanceled):
                interrupt(connection, statement, moment)
            roll_back(connection)
            # A join that ran to its end counts too, unless it was over before the moment.
            if (delay := time.perf_counter() - start - moment) > 0:
                delays.append(delay)
    if not delays:
        raise CaseError(f"the {phase.name} phase was over before it could be interrupted")
    return max(delays)


def judged(row: Row, delays: dict[str, float]) -> Row:
    row.cells |= {name: format_time(delay) for name, delay in delays.items()}
    row.judge(f"within {format_time(GOAL_SECONDS)}", max(delays.values()) <= GOAL_SECONDS)
    return row


@dataclass
class Strategy:
    name: str
    title: str
    arguments: str
    phases: tuple[Phase, ...] = PHASES

    def query(self, phase: Phase) -> Query:
        inputs = f"'{phase.detail}', '{phase.master}'"
        call = f"joiner.join({inputs}, 'full', {self.arguments}, master => 't2')"
        return joiner(f"SELECT * FROM {call} AS t(t1_id int, t2_id int)", phase.work_mem)

    def measure(self, options: Options) -> Row:
        queries = {phase: self.query(phase).under(options.settings) for phase in self.phases}
        for query in queries.values():
            query.investigate(options)
        delays = {phase.name: longest_delay(query, phase) for phase, query in queries.items()}
        return judged(Row(self.title, {"strategy": queries[self.phases[0]].strategies()}), delays)


@dataclass
class Interrupted:
    name: str
    title: str
    job: Job

    def delay(self, table: str, options: Options) -> float:
        query = self.job.query(table).under(options.settings)
        query.investigate(options)
        phase = Phase(self.title, table, table, "", EXPLAINED, signs=self.job.signs, moments=4)
        return longest_delay(query, phase)

    def measure(self, options: Options) -> Row:
        delays = {"2M rows": self.delay("large", options), "20M rows": self.delay("huge", options)}
        return judged(Row(self.title), delays)


STRATEGIES = [
    Strategy("hash", "equality", "keys => 'key'"),
    Strategy("range", "point in range", "condition => 't1.key BETWEEN t2.key AND t2.key + 10'"),
    Strategy("arms", "OR", "condition => 't1.key = t2.key OR t1.other = t2.other'"),
    Strategy("merge", "sorted", "keys => 'id', sorted => true", (MERGING,)),
    Strategy("loop", "any other condition", "condition => 't1.key # t2.key = 1'"),
]

TABLES = [
    Table("The longest delay, with 2M rows", STRATEGIES),
    Table("Further phases", [Interrupted(job.name, job.title, job) for job in JOBS]),
]
