# shellcheck shell=bash disable=SC2154
# Throw-away clusters, in a folder that is removed at exit.

# Sets $work, and $scratch inside it, where the server's account may write.
open_work() {
	work=$(mktemp -d --tmpdir joiner.XXXXXX)
	scratch=$work/scratch
	trap close_work EXIT
	chmod 755 "$work"
	mkdir "$scratch"
	give_to_server "$scratch"
}

close_work() {
	local pidfile

	while read -r pidfile; do
		as_server pg_ctl -s -D "${pidfile%/*}" -m immediate stop || true
	done < <(find "$scratch" -name postmaster.pid)
	if [[ -f $scratch/main/log ]]; then cp "$scratch/main/log" "$build/server.log"; fi
	rm -rf "$work"
}

# The server refuses to run as root.
as_server() {
	local folder=$scratch

	if ((EUID != 0)); then
		"$@"
		return
	fi
	if [[ $PWD == "$work"/* ]]; then folder=$PWD; fi
	setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups \
		env -C "$folder" "HOME=$scratch" USER=nobody LOGNAME=nobody "$@"
}

give_to_server() {
	if ((EUID == 0)); then chown -R nobody "$@"; fi
}

# start_cluster NAME [SERVER OPTIONS]: its socket is in $scratch/NAME, and it has no TCP port.
# $postgres may name a program to start in the server's place.
start_cluster() {
	local home=$scratch/$1

	as_server mkdir -m 700 "$home"
	as_server initdb -D "$home/data" -U postgres -E UTF8 --no-locale --no-sync -A trust >/dev/null
	as_server pg_ctl -s -D "$home/data" -l "$home/log" -p "${postgres:-$bindir/postgres}" \
		-o "-F -p 5432 -k $home -h '' ${2:-}" start || die "the server did not start: $(cat "$home/log")"
}

# Starts the cluster "main" and points libpq at it. Autovacuum would change the plans of a slow run.
start_main_cluster() {
	unset PGHOSTADDR PGSERVICE
	export PGHOST=$scratch/main PGPORT=5432 PGUSER=postgres PGDATABASE=postgres
	start_cluster main "-c autovacuum=off ${SERVER_OPTIONS:-}"
}

# The server's account may be unable to read the checkout, so tests run in a copy.
enter_tree() {
	if [[ ! -d $scratch/tree ]]; then
		mkdir "$scratch/tree"
		tar -C "$top" -c --exclude ./build --exclude ./.git . | tar -C "$scratch/tree" -x
		give_to_server "$scratch/tree"
	fi
	cd "$scratch/tree" || exit
}

# Sets $reports, a folder where a checker inside the server writes what it finds.
open_reports() {
	reports=$scratch/reports
	as_server mkdir "$reports"
}

check_reports() {
	find "$reports" -type f -size +0 -exec cat {} + >"$work/findings"
	[[ -s $work/findings ]] || return 0
	cp "$work/findings" "$top/build/findings.log"
	head -n 100 "$work/findings"
	die "the checker found faults; all of them are in build/findings.log"
}
