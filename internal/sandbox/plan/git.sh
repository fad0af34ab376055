#!/bin/sh
# Stands in for git while tracked files are hidden or read-only. Git cannot
# replace those, and would find out halfway. While they are marked
# skip-worktree, it refuses before it starts, and names them.

# The next line sets folder, top, gitdir, and the quoted lists readable and sealed.
#VALUES

case $PATH in *"$folder:"*) PATH=${PATH%%"$folder:"*}${PATH#*"$folder:"} ;; esac
marked=$gitdir/polycode-marked

own() (
	unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
	git -C "$top" --literal-pathspecs "$@"
)

unmark() {
	[ -e "$marked" ] && [ ! -e "$gitdir/index.lock" ] || return 0
	while IFS= read -r path; do
		printf '%s\n' "$path" | own update-index --no-skip-worktree --stdin
	done <"$marked"
	rm -f "$marked"
}

mark() {
	# Git has learnt the dates of the files that it can read, and must forget them.
	[ -z "$readable" ] || eval "own ls-files -v -s -- $readable" | sed -n 's/^H //p' | own update-index --index-info
	eval "own ls-files -v -- $readable $sealed" | sed -n 's/^H //p' >>"$marked" &&
		own update-index --skip-worktree --stdin <"$marked"
}

absent() { [ -z "$readable" ] || eval "own ls-files --deleted -- $readable"; }

# replaces WORD...: succeeds if git, given these words, may replace files.
replaces() {
	while
		case $1 in
		-c | -C | --git-dir | --work-tree) shift ;;
		-*) ;;
		*) false ;;
		esac && [ $# -gt 0 ]
	do shift; done
	case $1 in
	am | bisect | checkout | cherry-pick | merge | pull | rebase | reset | revert | stash | switch) return 0 ;;
	add | commit | diff | log | rev-parse | show | status | version | '') return 1 ;;
	esac
	alias=$(git config --get "alias.$1") || return
	[ $((depth += 1)) -lt 10 ] && (set -f && replaces ${alias#!git })
}

unmark 2>/dev/null # after a git that was killed
depth=0
replaces "$@" 2>/dev/null || exec git "$@"
trap 'unmark 2>/dev/null' EXIT
trap 'exit 143' HUP INT TERM
mark 2>/dev/null
before=$(absent 2>/dev/null)
git -c core.checkStat=default "$@" || exit
# No mark stops a switch that adds a file to a read-only folder, and git calls that a success.
now=$(absent 2>/dev/null)
[ -z "$now" ] || [ "$now" = "$before" ] || {
	printf '%s\n' "$now" | sed 's/^/Git could not create, and now shows as deleted: /' >&2
	exit 1
}
