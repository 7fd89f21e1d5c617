"""The times that the planner's costs rest on, and the choices that it makes with them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from contenders import Query, connect, joiner, stock
from model import Options, Row, Table, format_number
from race import Race, Rival

ROWS = 2_000_000
LOOKUPS = 100_000
ROWS_PER_KEY = 20
RUNS = 7

# This takes every row from a plan, and does nothing with it.
DISCARD = "OFFSET 100000000"


@dataclass
class Step:
    """The time that a query takes beyond another and beyond some known steps, for each row."""

    name: str
    title: str
    query: Query
    without: Query
    count: int | str  # or SQL for it
    known: Sequence[tuple["Step", int | str]] = ()

    @cached_property
    def seconds(self) -> float:
        with self.query.ready() as run, self.without.ready() as run_without:
            pairs = [(run().seconds, run_without().seconds) for _ in range(RUNS)]
        longer, shorter = map(min, zip(*pairs, strict=True))
        explained = sum(step.seconds * evaluate(count) for step, count in self.known)
        return (longer - shorter - explained) / evaluate(self.count)

    def measure(self, options: Options) -> Row:
        self.query.investigate(options)
        return Row(self.title, {"time": f"{format_number(self.seconds * 1e9)} ns"})


def evaluate(count: int | str) -> float:
    with connect() as connection:
        return float(connection.execute(f"SELECT {count}").fetchall()[0][0])


def pages(table: str) -> str:
    return f"(SELECT relpages FROM pg_class WHERE relname = '{table}')"


def pairs(detail: str, master: str, condition: str, columns: str = "") -> Query:
    join = f"{detail} d JOIN {master} m ON {condition} AND joiner.marker('master=t2')"
    return joiner(f"SELECT {columns} FROM {join} {DISCARD}")


def server(sql: str, *disabled: str) -> Query:
    return Query(f"{sql} {DISCARD}", {f"enable_{method}": "off" for method in disabled})


def by_index(keys: str, column: str, key: str) -> Query:
    sql = f"SELECT value FROM {keys} p JOIN accounts a ON a.{column} = p.{key}"
    return server(sql, "hashjoin", "mergejoin", "memoize", "bitmapscan")


PICKS, FEW_PICKS = f"picks_{ROWS}", f"picks_{LOOKUPS}"
BY_CODE, BY_KIND = "d.code = m.code", "d.kind = m.kind"
UNSIEVED = "d.code IS NOT DISTINCT FROM m.code"
CLAUSE = "d.party > 0"

READING = pairs("accounts", "picks_1", BY_CODE)
CACHING = pairs("picks_1", "accounts", BY_CODE)
MISSING = pairs(PICKS, "picks_1", UNSIEVED)
MATCHING = pairs(PICKS, "kinds", BY_KIND)
MATCHING_FAR = pairs(PICKS, "accounts", BY_CODE)
NOTHING = server("SELECT FROM picks_1")
SCANNING = server(f"SELECT kind FROM {PICKS}")
FINDING = by_index(FEW_PICKS, "id", "id")

PAGE = Step(
    "page",
    "read a page",
    pairs("dossiers", "picks_1", BY_CODE),
    READING,
    f"{pages('dossiers')} - {pages('accounts')}",
)
TUPLE = Step("tuple", "read a row in it", READING, NOTHING, ROWS, [(PAGE, pages("accounts"))])
CACHE = Step("cache", "cache and index a narrow row", CACHING, READING, ROWS)
MATCH = Step("match", "compare a match and return it", MATCHING, MISSING, ROWS)
FAR = Step(
    "far",
    "more, in a cache larger than the processor's",
    MATCHING_FAR,
    MATCHING,
    ROWS,
    [(PAGE, pages("accounts")), (TUPLE, ROWS), (CACHE, ROWS)],
)

NODE_STEPS = [
    PAGE,
    TUPLE,
    Step(
        "clause",
        "compare a column with a constant",
        pairs(PICKS, "picks_1", f"{UNSIEVED} AND {CLAUSE}"),
        MISSING,
        ROWS,
    ),
    CACHE,
    Step(
        "byte",
        "cache a further byte",
        pairs("picks_1", "dossiers", BY_CODE, "m.notes"),
        pairs("picks_1", "dossiers", BY_CODE),
        "(SELECT sum(length(notes)) FROM dossiers)",
    ),
    Step("look_up", "hash a key and look it up", MISSING, pairs(PICKS, "picks_1", BY_CODE), ROWS),
    MATCH,
    FAR,
    Step("list", "a further match of a key", pairs(PICKS, "kinds_twice", BY_KIND), MATCHING, ROWS),
    Step(
        "spill",
        "spill a narrow row and read it back",
        MATCHING_FAR.under({"work_mem": "4MB"}),
        MATCHING_FAR,
        2 * ROWS,
        [(FAR, -ROWS)],
    ),
]

HASHING = server(f"SELECT FROM {PICKS} JOIN kinds USING (kind)", "mergejoin", "nestloop")
IN_ORDER = by_index("picks_in_order", "id", "id")
FURTHER_ROWS = LOOKUPS * (ROWS_PER_KEY - 1)

SERVER_STEPS = [
    Step("scan", "read a row in a Seq Scan", SCANNING, NOTHING, ROWS, [(PAGE, pages(PICKS))]),
    Step(
        "qual",
        "compare a column with a constant",
        server(f"SELECT kind FROM {PICKS} d WHERE {CLAUSE}"),
        SCANNING,
        ROWS,
    ),
    Step("hash_join", "take a row through Hash Join", HASHING, SCANNING, ROWS),
    Step("ordered", "find a row by an index, keys in order", IN_ORDER, NOTHING, LOOKUPS),
    Step("random", "or at random", FINDING, NOTHING, LOOKUPS),
    Step(
        "beside",
        "fetch a further row that lies beside it",
        by_index(FEW_PICKS, "branch", "party"),
        FINDING,
        FURTHER_ROWS,
    ),
    Step("apart", "or elsewhere", by_index(FEW_PICKS, "agent", "party"), FINDING, FURTHER_ROWS),
]


def choice(name: str, title: str, size: int, join: str) -> Race:
    sql = f"SELECT sum(value) FROM picks_{size} p JOIN {join}"
    return Race(
        f"{name}_{size}", f"{size:,} keys, {title}", joiner(sql), [Rival("stock", stock(sql))], 15
    )


CHOICES = [
    choice(name, title, size, join)
    for name, title, join, sizes in (
        ("narrow", "a row each", "accounts a USING (id)", (10, 1000, 5000, 20000)),
        ("wide", "a wide row each", "dossiers a USING (id)", (5000, 20000, 100000)),
        ("adjacent", "20 adjacent rows each", "accounts ON branch = party", (1000, 5000, 20000)),
        ("scattered", "20 scattered rows each", "accounts ON agent = party", (100, 1000, 5000)),
    )
    for size in sizes
]

TABLES = [
    Table("The node's steps", NODE_STEPS),
    Table("The server's steps", SERVER_STEPS),
    Table("Keys looked up in 2M indexed rows", CHOICES),
]
