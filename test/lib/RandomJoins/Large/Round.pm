# A round of large joins: enough rows to cross each of the node's run-time switches.
package RandomJoins::Large::Round;

use strict;
use warnings FATAL => 'all';
use RandomJoins::Dice qw(chance pick weighted);
use RandomJoins::Large::Query;
use RandomJoins::Large::Remote;
use RandomJoins::Large::Table;
use RandomJoins::Settings qw(as_commands workers);

# Each table's rows, and how often it is chosen.
my @SIZES = (
	[ 0, 2 ], [ 3, 4 ], [ 8, 6 ], [ 60, 20 ], [ 200, 26 ], [ 500, 26 ],
	[ 1100, 28 ], [ 1500, 28 ], [ 2200, 24 ], [ 3200, 14 ], [ 4500, 6 ], [ 10_000, 1 ]);

# The share of the statements that are made for the remote table.
my $REMOTE_PERCENT = 3;

sub tables
{
	my @local = map { RandomJoins::Large::Table->new($_, @{ $SIZES[$_] }) } 0 .. $#SIZES;

	# It is seldom chosen, since fetching a row takes ten times as long as joining it.
	return @local, RandomJoins::Large::Table->new(scalar @local, pick(1100, 2500), 3, 'remote');
}

sub case
{
	my (undef, $tables) = @_;
	my $query = (chance($REMOTE_PERCENT) ? 'RandomJoins::Large::Remote' : 'RandomJoins::Large::Query')->new($tables);
	my $mode = $query->{pinned} || !$query->{stops_in_time} && chance(25) ? 'force' : 'auto';
	my $parallel = !$query->{stops_in_time} && chance(2);
	my @planning = (planner_settings(), $parallel ? workers() : (), @{ $query->{settings} // [] });
	my $cache_rows = $query->{cache_rows} // (chance(15) ? pick(100, 400, 1500) : 0);
	my @caching = $cache_rows ? ('joiner.max_cache_rows' => $cache_rows) : ();
	my %statement = map { ($_ => $query->spelling($_)) } qw(stock joiner);

	# Stock is spared the nested loops that wrong estimates would give it.
	my @for_stock = $query->{may_fail} ? @planning : (enable_nestloop => 'off', enable_mergejoin => 'off');

	return {
		mode => $mode,
		tables => [ $query->tables ],
		stock_settings => as_commands('joiner.mode' => 'off', @for_stock),
		joiner_settings => as_commands('joiner.mode' => $mode, @planning, @caching),
		(map { ($_ => $query->{script} =~ s/STATEMENT/$statement{$_}/r) } qw(stock joiner)),
		explained => $query->{has_parameters} || $query->{unexplained} ? undef : $statement{joiner},
		may_fail => $query->{may_fail}
	};
}

sub planner_settings
{
	my @settings;

	push @settings, work_mem => pick('64kB', '64kB', '256kB'), hash_mem_multiplier => 1 if chance(20);
	push @settings, random_page_cost => 1.1 if chance(30);

	# Sorts then cost nothing, and the server chooses Merge Joins.
	push @settings, cpu_operator_cost => 0 if chance(8);
	push @settings, enable_partitionwise_join => 'on' if chance(20);
	push @settings, 'enable_' . pick(qw(seqscan hashjoin hashjoin sort hashagg material memoize)) => 'off' if chance(15);
	return @settings;
}

1;
