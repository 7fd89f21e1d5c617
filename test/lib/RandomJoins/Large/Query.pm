# One random statement over thousands of rows, whose result is a digest or a few rows.
#
# It has two spellings, for joiner and for the stock planner, which differ where
# <<joiner TEXT>> and <<stock TEXT>> stand. Stock must stay cheap: a join has an
# equality, or covers (see Conditions.pm), or a tiny input.
#
#   script          psql commands, in which STATEMENT stands for it
#   settings        that it needs
#   cache_rows      how many rows the node may cache, if that matters to it
#   pinned          its joins name their masters, or are sorted
#   has_parameters  it cannot be explained by itself
#   may_fail        some plans raise an error, so stock must run under joiner's settings
#   stops_in_time   it succeeds only if it stops where stock's serial plan does
package RandomJoins::Large::Query;

use strict;
use warnings FATAL => 'all';
use List::Util qw(shuffle);
use RandomJoins::Dice qw(chance choose pick weighted);
use RandomJoins::Large::Conditions qw(any_pair correlation in_stretch keyed keyless perilous_keyed perilous_keyless);
use RandomJoins::Large::Grouping qw(grouping);
use RandomJoins::Settings qw(workers);

my @FORMS = (
	36 => \&keyed_pair,
	14 => \&grouped,
	6 => \&keyless_pair,
	1 => \&crowded_range,
	1 => \&crowded_arms,
	1 => \&crowded_groups,
	1 => \&crowded_loop,
	2 => \&long_loop,
	8 => \&tiny_pair,
	7 => \&perilous_pair,
	7 => \&three_tables,
	2 => \&sorted_pair,
	3 => \&shared_cte,
	5 => \&correlated,
	3 => \&lateral,
	2 => \&often_rescanned,
	3 => \&ordered_cte,
	8 => \&subquery,
	8 => \&best_match,
	3 => \&any_match,
	3 => \&in_list,
	3 => \&recursion,
	9 => \&ordered,
	5 => \&limited,
	3 => \&peeked_at,
	2 => \&cursor,
	2 => \&prepared,
	2 => \&change);

my @FILTERS = (
	# The planner judges these well,
	3 => 'id [<|>] [30|400|1000]',
	2 => 'k [< 300|> 3000|IS NOT NULL]',
	1 => 'id BETWEEN 500 AND 520',
	1 => q{word [<>|<] 'w2'},
	# expects far too few rows of these,
	3 => 'id + 0 = id',
	3 => 'id + 0 = id AND id * 1 = id',
	1 => 'id % 2 = 0 AND id % 4 <> 1',
	# and far too many of these.
	2 => 'id % [40|300] < 1',
	1 => 'id + 0 < [0|5]');

my %FEWEST_ROWS = (any => 0, large => 1000, largest => 4000);

sub new
{
	my ($class, $tables) = @_;
	my $self = bless { tables => $tables, pinned => chance(20), used => {}, script => 'STATEMENT;' }, $class;

	$self->{sql} = weighted(@FORMS)->($self);
	return $self;
}

sub spelling
{
	my ($self, $reader) = @_;
	return $self->{sql} =~ s/<<(joiner|stock) (.*?)>>/$1 eq $reader ? " $2" : ''/gesr;
}

sub tables
{
	my ($self) = @_;
	return grep { $self->{used}{ $_->{name} } } @{ $self->{tables} };
}

# The forms.

sub keyed_pair
{
	my ($self) = @_;
	my ($from, @aliases) = $self->join_of($self->two_inputs, keyed());

	return digest('SELECT ' . outputs(@aliases) . " FROM $from");
}

sub grouped
{
	my ($self) = @_;
	my ($l, $r) = $self->two_inputs;

	return digest("SELECT l.id, r.* FROM $l l " . choose('[|LEFT] JOIN') . ' (' . grouping("$r r", ['r.k'], 'r') . ') r ON r.c0 = l.k')
	  if chance(15);

	my ($from, @aliases) = $self->join_of($l, $r, keyed());

	$self->{settings} = [ workers(), 'joiner.max_cache_rows' => 100 ] if chance(12);
	return digest(grouping($from, [], @aliases));
}

sub keyless_pair
{
	my ($self) = @_;
	my ($from, @aliases) = $self->join_of($self->two_inputs, keyless());

	return digest('SELECT ' . outputs(@aliases) . " FROM $from");
}

# Slabs are for a master that fills the cache several times over, and has no key to be split by.
sub crowded_range
{
	my ($self) = @_;
	my ($from, @aliases) = $self->join_of((map { $self->input('large', 'local') } 1 .. 2), in_stretch());

	$self->{cache_rows} = pick(60, 150);
	return digest('SELECT ' . outputs(@aliases) . " FROM $from");
}

# The server loops over an OR, and neither input then fits in the cache.
sub crowded_arms
{
	my ($self) = @_;
	my $condition = { sql => '(l.k = r.k OR l.j = r.id)', covers => [ 'l.k = r.k', 'l.j = r.id' ] };
	my ($from, @aliases) = $self->join_of((map { $self->table('large', 'local')->{name} } 1 .. 2), $condition);

	$self->{cache_rows} = pick(150, 400);
	return digest('SELECT ' . outputs(@aliases) . " FROM $from");
}

# Nothing can be searched, and neither input fits.
sub crowded_loop
{
	my ($self) = @_;
	my @inputs = map { '(SELECT * FROM ' . $self->table('large', 'local')->{name} . ' WHERE id <= 150)' } 1 .. 2;
	my ($from, @aliases) = $self->join_of(@inputs, { sql => 'l.k # r.id = 1' }, qw(INNER LEFT SEMI ANTI));

	$self->{cache_rows} = 40;
	return digest('SELECT ' . outputs(@aliases) . " FROM $from");
}

# Each of a few outer rows would go through thousands.
sub long_loop
{
	my ($self) = @_;
	my $r = $self->table('largest', 'local')->{name};
	my $l = '(SELECT * FROM ' . $self->table('any', 'local')->{name} . choose(' WHERE id <= [1|2|30])');
	my $on = choose('[l.k IS NOT DISTINCT FROM r.k|r.id BETWEEN l.id AND l.j|(l.k = r.k OR l.j = r.id)|l.id # r.id = 1]');
	my ($from) = $self->join_of($l, $r, { sql => $on }, 'LEFT');

	return digest("SELECT l.id, r.id, r.word FROM $from");
}

# The workers meet more groups than they can hold.
sub crowded_groups
{
	my ($self) = @_;
	my ($l, $r) = map { $self->table('large', 'local')->{name} } 1 .. 2;
	my $on = 'l.id = r.id' . $self->marker;

	$self->{settings} = [ workers() ];
	$self->{cache_rows} = 100;
	return digest(choose("SELECT l.id % [150|700] AS c0, count(r.k), sum(r.[j|num / 3]) FROM $l l JOIN $r r ON $on GROUP BY 1"));
}

sub tiny_pair
{
	my ($self) = @_;
	my ($from, @aliases) = $self->join_of(shuffle($self->input('tiny'), $self->input('large')), any_pair());

	$self->{cache_rows} = 200 if chance(25);
	return digest('SELECT ' . join(', ', map { "$_.id" } @aliases) . " FROM $from");
}

sub perilous_pair
{
	my ($self) = @_;
	my ($size, $condition) = chance(80) ? ('any', perilous_keyed()) : ('tiny', perilous_keyless());
	my @inputs = shuffle(map { $self->table($_)->{name} } $size, 'large');
	my @types = (qw(INNER INNER LEFT RIGHT SEMI ANTI), $size eq 'tiny' ? () : 'FULL');
	my ($from, @aliases) = $self->join_of(@inputs, $condition, @types);

	$self->{may_fail} = 1;
	return digest('SELECT ' . outputs(@aliases) . " FROM $from");
}

sub three_tables
{
	my ($self) = @_;
	my ($from) = $self->join_of($self->two_inputs, keyed(), qw(INNER INNER LEFT RIGHT FULL));
	my $third = $self->input('any');
	my $partner = pick(qw(l r));
	my $on = choose("[m.id = $partner.[k|j|id]|m.k = $partner.id]") . $self->marker;

	return digest('SELECT ' . outputs(qw(l r)) . " FROM $from\nWHERE " . choose('[|NOT ]') . "EXISTS (SELECT FROM $third m WHERE $on)")
	  if chance(25);

	my $type = pick(qw(INNER INNER LEFT RIGHT FULL));
	return digest('SELECT ' . outputs(qw(l r m)) . " FROM $from\n$type JOIN $third m ON $on");
}

# The shape that "sorted => true" compiles to.
sub sorted_pair
{
	my ($self) = @_;
	my $key = pick(qw(k k sparse word num));
	my ($l, $r) = map { "(SELECT * FROM $_ x ORDER BY $key OFFSET 0)" } $self->two_inputs;
	my $type = pick(qw(INNER LEFT RIGHT FULL));
	my $master = choose('[master=t1,|master=t2,|]');
	my $on = "<<joiner joiner.marker('${master}sorted',>> l.$key = r.$key<<joiner , l.$key, r.$key)>>";

	$self->{pinned} = 1;
	return digest('SELECT ' . outputs(qw(l r)) . " FROM $l l\n$type JOIN $r r ON $on OFFSET 0");
}

# Both inputs read one CTE, each at its own pace.
sub shared_cte
{
	my ($self) = @_;
	my $source = $self->input('large');
	my ($from, @aliases) = $self->join_of('shared', 'shared', { sql => choose('l.[k|j|id] = r.id') });

	return "WITH shared AS MATERIALIZED (SELECT id, k, j, body FROM $source x)\n"
	  . digest('SELECT ' . join(', ', map { "$_.id" } @aliases) . choose('[||, l.body]') . " FROM $from");
}

sub correlated
{
	my ($self) = @_;
	my ($from, @aliases) = $self->rescanned_join;
	my $ids = join ', ', map { "$_.id" } @aliases;

	return "SELECT o, EXISTS (SELECT FROM $from) FROM " . outer_rows() if chance(15);
	return "SELECT o, (SELECT sum(hashint4(hash_record(($ids, 0)))) FROM $from) FROM " . outer_rows();
}

sub lateral
{
	my ($self) = @_;
	my ($from, @aliases) = $self->rescanned_join;
	my $inner = chance(30) ? "SELECT 1 AS one FROM $from LIMIT " . pick(1, 50, 1500) : 'SELECT ' . outputs(@aliases) . " FROM $from OFFSET 0";

	return digest('SELECT * FROM ' . outer_rows() . " LEFT JOIN LATERAL ($inner) s ON true");
}

# A few rows that change meet an input that is too large for the cache, to its end or to a match.
sub often_rescanned
{
	my ($self) = @_;
	my $few = '(SELECT * FROM ' . $self->input('large', 'local') . ' x WHERE id + 0 BETWEEN o AND o + CASE o % 7 WHEN 0 THEN 300 ELSE 9 END OFFSET 0)';
	my $many = '(SELECT * FROM ' . $self->input('large') . ' x OFFSET 0)';
	my ($from, @aliases) = $self->join_of(shuffle($few, $many), keyed(), qw(INNER INNER LEFT SEMI ANTI));
	my $value = chance(40) ? "EXISTS (SELECT FROM $from)" : "(SELECT sum(hashint4(hash_record(q))) FROM (SELECT " . outputs(@aliases) . " FROM $from) q)";

	$self->{cache_rows} = pick(60, 150);
	return "SELECT o, $value FROM generate_series(1, 2000, 170) o";
}

# The scan of r runs once for each row of l.
sub subquery
{
	my ($self) = @_;
	my ($l, $r) = $self->subquery_inputs;
	my $on = correlation();
	my $value = weighted(
		4 => "(SELECT (count(*), sum(r.id), max(r.[word|num|id]::text))::text FROM $r r WHERE ON)",
		2 => "l.id % 7 = 0 OR [|NOT ]EXISTS (SELECT FROM $r r WHERE ON)",
		2 => "(SELECT [min|max](r.[j|id|word|lo]) FROM $r r WHERE ON)",
		1 => "l.j [|NOT ]IN (SELECT r.j FROM $r r WHERE ON)",
		1 => "(SELECT count(*) FROM (SELECT FROM $r r WHERE ON LIMIT [1|5]) x)",
		1 => "(SELECT sum(m.id) FROM $r r JOIN " . $self->input('any') . ' m ON m.id = r.j WHERE ON)');

	$self->{may_fail} = 1;
	return digest('SELECT l.id, ' . (choose($value) =~ s/WHERE ON/WHERE $on/r) . " FROM $l l");
}

# The order ends with a unique column, or else only its value is returned.
sub best_match
{
	my ($self) = @_;
	my ($l, $r) = $self->subquery_inputs;
	my $column = pick(qw(j j id lo num word starts));
	my $own = $column eq 'lo' ? 'j' : $column;
	my $key = $column =~ /word|starts/ || chance(70) ? "r.$column" : "abs(r.$column - l.$own)";
	my @clauses = grep { defined } chance(70) ? correlation() : undef,
	  map { chance($_) ? choose("r.$column [<|<=|>|>=] l.$own") : undef } 60, 10;
	my $order = $key . ($key =~ /abs/ ? '' : choose('[||| DESC| DESC| DESC NULLS LAST| NULLS FIRST]'));
	my ($outputs, $ties) = chance(70) ? ('r.id, r.word', choose(', r.id[| DESC]')) : ($column eq 'num' ? "trim_scale($key)" : $key, '');
	my $limit = choose('[LIMIT 1|LIMIT 1|LIMIT 1|LIMIT 7|LIMIT 2 OFFSET 3|FETCH FIRST 2 ROWS WITH TIES]');
	($outputs, $order, $ties, $limit, @clauses) = ('r.j', 'r.j DESC', '', 'LIMIT 1', choose('[true|r.k = l.k] AND r.j [<|<=] l.[j|id]'))
	  if chance(15);
	my $best = "SELECT $outputs FROM $r r WHERE " . join(' AND ', 'true', @clauses) . " ORDER BY $order$ties $limit";

	$self->{may_fail} = 1;
	return digest("SELECT l.id, s.* FROM $l l LEFT JOIN LATERAL ($best) s ON true");
}

# Any match may be given, so the result says only that the condition holds for it.
sub any_match
{
	my ($self) = @_;
	my ($l, $r) = $self->subquery_inputs;
	my $on = correlation();

	$self->{may_fail} = 1;
	return digest("SELECT l.id, CASE WHEN r.id IS NOT NULL THEN ($on) END FROM $l l "
		  . choose('[LEFT|INNER]') . " JOIN LATERAL (SELECT * FROM $r r WHERE $on LIMIT 1) r ON true");
}

# With little memory, the server does not hash the list.
sub in_list
{
	my ($self) = @_;
	my ($l, $r) = $self->subquery_inputs;
	my $columns = choose('[k|word|code|k, j|code, word|code, k, j|code, k, j, word]');
	my $test = $columns =~ /,/ ? choose('[|NOT ]IN') : choose('[IN|NOT IN|<> ALL]');

	$self->{settings} = [ work_mem => '64kB', hash_mem_multiplier => 1 ];
	return digest("SELECT l.id, ($columns) $test (SELECT $columns FROM $r r) FROM $l l");
}

sub subquery_inputs
{
	my ($self) = @_;
	my $l = $self->table('any', 'local')->{name};
	my $r = $self->input('large', 'local');

	return ("(SELECT * FROM $l WHERE id % 16 = 1 AND id < " . pick(100, 700, 1500) . ')', $r);
}

# A row of r has at most one parent or one child, so no level is larger than r.
sub recursion
{
	my ($self) = @_;
	my ($start, $r) = ($self->input('any'), $self->input('large'));
	my $on = choose('[r.[k|j] = l.id|r.id = l.j]') . $self->marker;
	my ($roots, $depth) = @{ pick([ 3, 25 ], [ 40, 6 ], [ 1000, 2 ]) };

	return "WITH RECURSIVE l AS (SELECT id, j, 0 AS depth FROM $start x WHERE id <= $roots\n"
	  . "UNION ALL SELECT r.id, r.j, depth + 1 FROM l JOIN $r r ON $on WHERE depth < $depth)\n"
	  . digest('TABLE l');
}

# What is above the join relies on its order, if the planner finds that it has one.
sub ordered
{
	my ($self) = @_;
	my ($from, $key, @aliases) = $self->ordered_join;
	my $last = "$aliases[-1].id";
	my $limit = choose('[| LIMIT [1|10|300|2500][| OFFSET 40]]');
	my $sql = weighted(
		4 => "SELECT $key FROM $from ORDER BY 1",
		3 => "SELECT $key, l.id, $last FROM $from ORDER BY 1, 2, 3",
		2 => "SELECT $key, count(*), sum($last) FROM $from GROUP BY 1 ORDER BY 1",
		1 => "SELECT DISTINCT $key FROM $from ORDER BY 1",
		1 => "SELECT $key, rank() OVER (ORDER BY $key) FROM $from ORDER BY 1");

	return digest("SELECT row_number() OVER (), s.* FROM ($sql$limit) s");
}

# Likewise the readers of a CTE that has no ORDER BY.
sub ordered_cte
{
	my ($self) = @_;
	my ($l, $r) = $self->two_inputs;
	my ($from) = $self->join_of($l, $r, { sql => choose('l.k = r.[k|id]') }, qw(INNER INNER LEFT));
	my $cte = chance(50) ? "SELECT l.k, l.id FROM $from" : "SELECT l.k, l.id FROM $from GROUP BY 1, 2";
	my $reader = pick(
		'SELECT k, count(*) FROM c GROUP BY 1',
		'SELECT DISTINCT k FROM c',
		'SELECT k, rank() OVER (ORDER BY k) FROM c',
		'SELECT k, row_number() OVER (ORDER BY k, id) FROM c');

	$self->{settings} = [ enable_hashjoin => pick('on', 'off'), work_mem => pick('64kB', '4MB') ];
	return "WITH c AS MATERIALIZED ($cte)\n" . digest($reader);
}

# Which rows come first is not defined, so they are only counted.
sub limited
{
	my ($self) = @_;
	my ($l, $r) = map { $self->table($_, 'local')->{name} } qw(large any);
	my $filter = 'parsed(id::text) > 0';
	my $limit = pick(1, 20, 200, 700);

	if (!$self->{pinned} && chance(60))
	{
		$filter = choose('[digits::int IS NOT NULL|n + 1 <> 0]');
		@$self{qw(may_fail stops_in_time)} = (1, 1);
	}
	my ($from) = $self->join_of("(SELECT * FROM $l WHERE $filter)", $r, keyed(), qw(INNER INNER LEFT SEMI ANTI));
	return "SELECT count(*) FROM (SELECT FROM $from LIMIT $limit) s";
}

# A Hash Join with an empty inner input reads only one row of the join, or the groups, below it.
sub peeked_at
{
	my ($self) = @_;
	my ($l, $r, $m) = map { $self->table($_, 'local')->{name} } qw(large any any);
	my $input = "(SELECT * FROM $l WHERE " . choose('[digits::int IS NOT NULL|n + 1 <> 0]') . ')';
	my $on = choose('[l.k = r.k|l.id = r.id|l.j = r.id|r.id BETWEEN l.id AND l.id + 2]');
	my $below = chance(80) ? "$input l " . choose('[|LEFT]') . " JOIN $r r ON $on" : "(SELECT id, count(*) AS j FROM $input x GROUP BY 1) l";

	@$self{qw(pinned may_fail stops_in_time)} = (0, 1, 1);
	$self->{settings} = [ join_collapse_limit => 1 ];
	return "SELECT count(l.j) FROM $below JOIN (SELECT * FROM $m WHERE id % 9 > 9) m ON m.j = l.id";
}

sub cursor
{
	my ($self) = @_;
	my ($from, $key) = $self->ordered_join;
	my ($forward, $back) = (pick(0, 30, 1500), pick(2, 20, 1200));
	my ($scroll, $moves) = chance(50)
	  ? ('SCROLL', "MOVE BACKWARD $back c; FETCH 2 c; MOVE ALL c; FETCH BACKWARD 2 c;")
	  : ('NO SCROLL', "MOVE $back c; FETCH 2 c;");

	$self->{script} = "BEGIN; DECLARE c $scroll CURSOR FOR STATEMENT;\nMOVE $forward c; FETCH 2 c; $moves ROLLBACK;";
	return "SELECT $key FROM $from ORDER BY 1";
}

# One generic plan runs for few rows and for many.
sub prepared
{
	my ($self) = @_;
	my $l = '(SELECT * FROM ' . $self->table('large')->{name} . ' WHERE id BETWEEN $1 AND $2)';
	my ($from, @aliases) = $self->join_of($l, $self->input('any'), keyed());
	my $runs = join ' ', shuffle 'EXECUTE p(5, 9);', 'EXECUTE p(1, 9999);';

	$self->{script} = "SET plan_cache_mode = force_generic_plan; PREPARE p(int, int) AS STATEMENT;\n$runs DEALLOCATE p;";
	$self->{has_parameters} = 1;
	return digest('SELECT ' . outputs(@aliases) . " FROM $from");
}

# Which of several matches changes a row is not defined, so only a unique one is returned.
sub change
{
	my ($self) = @_;
	my $target = $self->table('any', 'local')->{name};
	my $source = $self->input('large');
	my ($on, $returned) = chance(50) ? (keyed()->{sql}, 'l.id') : (choose('l.[k|j|id] = r.id'), 'l.id, r.k');
	my $change = pick("UPDATE $target l SET hi = l.hi + 1 FROM", "DELETE FROM $target l USING");

	$self->{script} = 'BEGIN; STATEMENT; ROLLBACK;';
	return "WITH changed AS ($change $source r WHERE $on AND l.id % 16 < 1 RETURNING $returned)\n" . digest('TABLE changed');
}

# The parts.

sub digest
{
	my ($sql) = @_;
	return "SELECT count(*), sum(hashint4(hash_record(q)))\nFROM ($sql) q";
}

sub outputs
{
	my @aliases = @_;
	my @columns = map { "$_.id" } @aliases;

	push @columns, pick(@aliases) . choose('.[k|sparse|j|word|word|num|uu|digits|body]') while chance(40);
	push @columns, pick("coalesce($aliases[-1].j, -1)", "$aliases[0].word || 'x'") if chance(8);
	return join ', ', map { "$columns[$_] AS c$_" } 0 .. $#columns;
}

# The FROM and WHERE clauses of a join, then the aliases that may be selected from.
sub join_of
{
	my ($self, $l, $r, $condition, @types) = @_;
	my $type = pick(@types ? @types : qw(INNER INNER INNER LEFT LEFT RIGHT FULL SEMI ANTI));
	my $on = $condition->{sql};
	my @covers = @{ $condition->{covers} // [] };

	# Stock finds the pairs through the covers, and then joins by their ids. It has no other
	# way to a full join.
	if (@covers && ($covers[0] ne 'true' || $type eq 'FULL'))
	{
		my $pairs = join "\nUNION ",
		  map { "SELECT l.id AS partner, r.id FROM $l l JOIN $r r ON $_ AND $condition->{sql}" } @covers;

		$r = "<<joiner $r>><<stock (SELECT * FROM $r r LEFT JOIN ($pairs) pairs USING (id))>>";
		$on = "<<joiner $on>><<stock r.partner = l.id>>";
	}
	$on .= $self->marker;
	return ("$l l\n$type JOIN $r r ON $on", 'l', 'r') if $type !~ /SEMI|ANTI/;
	return ("$l l\nWHERE " . ($type eq 'ANTI' ? 'NOT ' : '') . "EXISTS (SELECT FROM $r r WHERE $on)", 'l');
}

# A join that uses o, of outer_rows: in one input, in both, or in its condition.
sub rescanned_join
{
	my ($self) = @_;
	my @inputs = $self->two_inputs;
	my $condition = keyed();
	my $where = weighted(6 => [0], 1 => [ 0, 1 ], 2 => []);

	$_ = "(SELECT * FROM $_ x WHERE " . choose('[id BETWEEN o AND o + [5|300]|id < o|k < o][| OFFSET 0]') . ')'
	  for @inputs[@$where];
	$condition->{sql} .= ' AND l.id + r.id > o' if !@$where;
	$condition->{sql} .= ' AND (l.id + r.id) % 7 NOT IN (SELECT n FROM generate_series(0, o % 7) n)' if chance(15);
	return $self->join_of(shuffle(@inputs), $condition);
}

sub outer_rows
{
	return 'unnest(ARRAY[' . join(', ', map { pick(0, 10, 10, 200, 900, 3000) } 1 .. 3) . ']) o';
}

# The clauses of a join, a column in whose order its rows may come, and the aliases.
sub ordered_join
{
	my ($self) = @_;
	my ($l, $r) = $self->two_inputs;
	my $key = pick(qw(id id k));
	my $condition = chance(50) ? { sql => choose("l.$key = r.[k|id]") } : keyed();

	$l = "(SELECT * FROM $l x ORDER BY $key OFFSET 0)" if chance(40);
	my ($from, @aliases) = $self->join_of($l, $r, $condition, qw(INNER INNER INNER LEFT LEFT SEMI ANTI RIGHT FULL));
	return ($from, "l.$key", @aliases);
}

sub marker
{
	my ($self) = @_;
	return $self->{pinned} ? choose(q{<<joiner AND joiner.marker('master=[t1|t2]')>>}) : '';
}

sub two_inputs
{
	my ($self) = @_;
	return shuffle $self->input('large'), $self->input('any');
}

# A table or a subquery with all its columns.
sub input
{
	my ($self, $size, $place) = @_;
	my $name = $self->table($size, $place)->{name};
	my $filter = choose(weighted(@FILTERS));

	return weighted(
		22 => $name,
		14 => "(SELECT * FROM $name WHERE $filter)",
		2 => "(SELECT * FROM $name WHERE $filter OFFSET 0)",
		1 => "(WITH c AS MATERIALIZED (SELECT * FROM $name WHERE $filter) TABLE c)",
		1 => "(SELECT * FROM $name WHERE id < 700 UNION ALL SELECT * FROM $name WHERE id >= 700)");
}

# A table that the statement does not use yet: its hot keys would meet themselves.
sub table
{
	my ($self, $size, $place) = @_;
	my @unused = grep { !$self->{used}{ $_->{name} } } @{ $self->{tables} };
	my @fitting = grep { $size eq 'tiny' ? $_->{rows} <= 10 : $_->{rows} >= $FEWEST_ROWS{$size} } @unused;
	my $table = weighted(map { ($_->{weight} => $_) } grep { !$place || $_->{layout} ne 'remote' } @fitting);

	$self->{used}{ $table->{name} } = 1;
	return $table;
}

1;
