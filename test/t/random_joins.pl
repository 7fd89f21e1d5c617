# Seeded random joins must return the rows that stock PostgreSQL returns, and
# must not fail where it succeeds.
#
#   JOINER_SMALL_JOINS    how many to run over few rows, of many types (2,000)
#   JOINER_LARGE_JOINS    how many over thousands of rows (4,000)
#   JOINER_RANDOM_SEED    each kind's first seed (1); each further round adds one
#
# A statement gets 30% of PG_TEST_TIMEOUT_DEFAULT, which is 180 seconds.
# A round makes its own tables and runs its joins in one psql session.

use strict;
use warnings FATAL => 'all';
use FindBin;
use lib "$FindBin::RealBin/../lib";
use List::Util qw(min);
use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use RandomJoins::Large::Round;
use RandomJoins::Small::Round;
use Test::More;

# The node must be seen to run in each of these ways.
my @WAYS = (
	(map { ("$_ in memory", "$_ spilled") } qw(hash range arms loop)),
	'merge in memory',
	'in a worker', 'rescanned', 'sending keys');

# The large joins must cross each of the run-time switches that EXPLAIN names, in both modes.
my @SWITCHES = (
	'full batches', 'cut batches', 'single rows', 'dense array',
	'Bloom filter', 'sieve', 'spill', 'slabs',
	'shared cache', 'key lists', 'loop to cache', 'swapped sides',
	'keys only', 'suspect rows', 'early stop', 'kept cache',
	'arms in turn', 'sorted rows', 'sorted file', 'long numbers',
	'spilled groups', 'flushed groups', 'stash');

my @KINDS = (
	{
		name => 'small',
		generator => 'RandomJoins::Small::Round',
		joins => $ENV{JOINER_SMALL_JOINS} // 2000,
		per_round => 500,
		explain_every => 1,
		ways => \@WAYS,
		switches => []
	},
	{
		name => 'large',
		generator => 'RandomJoins::Large::Round',
		joins => $ENV{JOINER_LARGE_JOINS} // 4000,
		per_round => 1000,
		explain_every => 20,
		# Under force no join starts as a loop.
		ways => [ @WAYS, 'skipped loop', map { "$_ in memory" } qw(parts ordered nearest asof) ],
		switches => \@SWITCHES
	});

my $MAX_FAILURES = 5;
my $TIMEOUT_MS = 300 * $PostgreSQL::Test::Utils::timeout_default;
my $COMMON_SQL = "$FindBin::RealBin/../lib/RandomJoins/common.sql";
my $failures = 0;

my $node = PostgreSQL::Test::Cluster->new('random_joins');
$node->init(extra => [ '--encoding=UTF8', '--no-locale' ]);
$node->append_conf(
	'postgresql.conf', qq{
session_preload_libraries = joiner
autovacuum = off
jit = off
log_statement = none
max_parallel_workers_per_gather = 0
restart_after_crash = on
shared_buffers = 128MB
statement_timeout = $TIMEOUT_MS
timezone = 'Asia/Tokyo'
});
$node->start;
$node->safe_psql('postgres', "\\i '$COMMON_SQL'");

for my $kind (grep { $_->{joins} } @KINDS)
{
	my $seed = $ENV{JOINER_RANDOM_SEED} // 1;

	for (my $left = $kind->{joins}; $left > 0 && $failures < $MAX_FAILURES; $left -= $kind->{per_round})
	{
		run_round($kind, $seed++, min($left, $kind->{per_round}));
	}
	check_coverage($kind);
}

is($failures, 0, 'every join returns the rows that stock returns');
is($node->safe_psql('postgres', q{SELECT count(*) FROM pg_ls_dir('base/pgsql_tmp', true, false)}),
	0, 'no temporary file is left');

$node->stop;
done_testing();

sub run_round
{
	my ($kind, $seed, $count) = @_;

	srand $seed;
	my @tables = $kind->{generator}->tables;
	my @cases = map { +{ %{ $kind->{generator}->case(\@tables) }, name => "$kind->{name} seed $seed, join $_" } } 1 .. $count;

	# EXPLAIN ANALYZE runs a join again, which is worth its time while some way is still missing.
	if (!missing_ways($kind))
	{
		$cases[$_]{explained} = undef for grep { $_ % $kind->{explain_every} } 0 .. $#cases;
	}

	$node->safe_psql('postgres', join '', map { $_->{sql} } @tables);
	while (@cases && $failures < $MAX_FAILURES)
	{
		# A crash ends the session: the cases after it get a new one.
		my ($status, @outputs) = run_cases(@cases);

		judge($kind, shift @cases, $_) for @outputs;
		$node->poll_query_until('postgres') if $status;
	}
	$node->safe_psql('postgres', 'CALL drop_tables()');
	return;
}

# Gives psql's exit status, then the output of each case that it began, errors included.
sub run_cases
{
	my @cases = @_;
	my ($input, $output) = map { $node->basedir . "/cases.$_" } qw(sql out);

	unlink $input;
	append_to_file($input, join '', map { script($_) } @cases);
	my $status = system 'sh', '-c', 'psql -XAtq -v VERBOSITY=terse -d "$0" <"$1" >"$2" 2>&1', $node->connstr('postgres'), $input, $output;
	my ($before, @outputs) = split /^== case\n/m, slurp_file($output);

	die "psql ran no case: $before" if !@outputs;
	return ($status, @outputs);
}

sub script
{
	my ($case) = @_;
	my $explain =
	  $case->{explained} ? "BEGIN; $case->{joiner_settings} SELECT ways_of(\$\$$case->{explained}\$\$); ROLLBACK;" : '';

	return <<~"SQL";
		\\echo == case
		$case->{stock_settings}
		$case->{stock}
		\\echo == joiner
		$case->{joiner_settings}
		$case->{joiner}
		\\echo == ways
		$explain
		\\echo == end
		SQL
}

sub judge
{
	my ($kind, $case, $output) = @_;
	my ($expected, $got, $ways) = $output =~ /\A(.*)== joiner\n(.*)== ways\n(.*)== end$/s;

	return report($case, 'the server crashed') if !defined $ways;
	if ($expected =~ /^ERROR/m || is_known_refusal($case, $got) || $got ne $expected && is_same_without_joiner($case, $got))
	{
		note "$case->{name} is not compared: ", $expected =~ /^ERROR/m ? $expected : $got if !$case->{may_fail};
		return;
	}
	$kind->{compared}++;
	return report($case, "stock gives $expected, joiner gives $got") if $got ne $expected;
	return report($case, "EXPLAIN ANALYZE gives $ways") if $ways =~ /^(ERROR|WARNING)/m;
	$kind->{seen}{$_}{ $case->{mode} }++ for split /\n/, $ways;
	return;
}

# Before version 17 the planner does not offer a join to extensions if it has a
# clause without columns, so such a FULL join can be refused as it is by stock.
sub is_known_refusal
{
	my ($case, $got) = @_;

	return
		 $node->pg_version < 17
	  && $got =~ /^ERROR: +FULL JOIN is only supported/
	  && $case->{joiner} =~ /current_user|EXISTS|LATERAL|\(SELECT sum/;
}

# The planner's settings may give a plan that goes wrong without joiner too. A loop over a Gather
# times out, and a hashed subquery in several partitions' scans keeps stale rows. The second run
# gets half the time, lest a plan that needs about all of it just finish.
sub is_same_without_joiner
{
	my ($case, $got) = @_;
	my $settings = "$case->{joiner_settings} SET joiner.mode = off; SET statement_timeout = " . $TIMEOUT_MS / 2 . ';';
	my (undef, $output) = run_cases({ %$case, stock_settings => $settings, joiner => '', explained => undef });

	return $output =~ /\A\Q$got\E== joiner\n/;
}

sub missing_ways
{
	my ($kind) = @_;
	my $seen = $kind->{seen};
	my @missing = grep { !$seen->{$_} } @{ $kind->{ways} };

	for my $mode (qw(auto force))
	{
		push @missing, map { "$_, under $mode" } grep { !($seen->{$_} && $seen->{$_}{$mode}) } @{ $kind->{switches} };
	}

	return @missing;
}

sub check_coverage
{
	my ($kind) = @_;
	my ($name, $joins, $seen, $compared) = @$kind{qw(name joins seen compared)};

	note sprintf '%-20s auto %6d, force %6d', $_, $seen->{$_}{auto} // 0, $seen->{$_}{force} // 0 for sort keys %$seen;
	cmp_ok($compared, '>=', 0.97 * $joins, "nearly every $name join could be compared");
	note "$compared of $joins $name joins were compared";
	is(join('; ', missing_ways($kind)), '', "the $name joins ran the node in every way");
	return;
}

sub report
{
	my ($case, $problem) = @_;

	return if ++$failures > $MAX_FAILURES;

	# Without diag's prefix on each line, the script can be pasted into psql.
	print { Test::More->builder->failure_output } "\n-- $case->{name}: ", $problem =~ s/\n/ /gr, "\n",
	  "\\i $COMMON_SQL\n",
	  "ALTER DATABASE :DBNAME SET timezone = 'Asia/Tokyo';\n",
	  "ALTER DATABASE :DBNAME SET max_parallel_workers_per_gather = 0;\n\\connect\nLOAD 'joiner';\n",
	  (map { $_->{sql} } @{ $case->{tables} }),
	  map { "$case->{$_}\n" } qw(stock_settings stock joiner_settings joiner);
	return;
}
