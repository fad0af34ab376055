# The container's end of a channel. It reads further lines from poly, which call
# these functions. Any POSIX sh runs it, so nothing is copied into the image.

# run END SETUP: runs the command that SETUP puts in "$@". Standard output gets
# a line with its pid, or with what SETUP found wrong; then the command's output,
# END and its status. Standard error gets the command's errors and END.
run() {
	exec 5<>"$pipes.out" 6<>"$pipes.err"
	# Each opens its pipe before it lets go of 5 and 6, or a quick command's output would be lost.
	cat <"$pipes.out" 5>&- 6>&- 7>&- &
	out=$!
	cat <"$pipes.err" >&7 5>&- 6>&- 7>&- &
	err=$!
	(
		exec 3>"$pipes.out" 4>"$pipes.err" 5>&- 6>&- 7>&-
		read -r pid _ </proc/self/stat
		eval "$2"
		echo "$pid"
		exec setsid "$@" >&3 2>&4 3>&- 4>&-
	)
	status=$?
	kill -0 $out && kill -0 $err || exit
	printf '%s%d\n' "$1" $status >&5
	printf '%s\n' "$1" >&6
}

refuse() {
	echo "$1"
	exit
}

# reset END: follows run once poly has seen both ends. What background children
# write from now on is discarded, so it cannot mix with the next command's.
reset() {
	kill -9 $out $err
	wait $out $err
	exec 3<"$pipes.out" 4<"$pipes.err" 5>&- 6>&-
	cat <&3 >/dev/null 3<&- 4<&- 7>&- &
	cat <&4 >/dev/null 3<&- 4<&- 7>&- &
	exec 3<&- 4<&-
	renew
	reply "$1"
}

renew() {
	rm -f "$pipes.out" "$pipes.err"
	mkfifo "$pipes.out" "$pipes.err" || exit
}

reply() {
	printf '%s\n' "$1"
	printf '%s\n' "$1" >&7
}

# inspect /proc/PID: sets state, group and session. It fails for a dead process.
inspect() {
	read -r line <"$1/stat" || return
	line=${line##*) }
	state=${line%% *} line=${line#* * }
	group=${line%% *} line=${line#* }
	session=${line%% *}
	[ "$state" != Z ] && [ "$state" != X ]
}

# end_git [SESSION]: lets each git remove its lock files, which SIGKILL would
# leave in the way of every later git. It waits up to a second.
end_git() {
	gits=
	for process in /proc/[0-9]*; do
		read -r name <"$process/comm" && [ "$name" = git ] && inspect "$process" && [ "${1:-$session}" = "$session" ] || continue
		kill -STOP "-$session" # or its command line would go on to the next step
		gits="$gits ${process#/proc/}"
	done
	[ "$gits" ] || return 0
	kill -TERM $gits
	kill -CONT $gits
	turns=0
	for pid in $gits; do
		while inspect "/proc/$pid" && [ $((turns += 1)) -le 50 ]; do sleep 0.02; done
	done
}

# stop SESSION MARK: kills a session, and whatever left it with MARK in its
# environment, until none is alive.
stop() {
	end_git "$1"
	kill -9 "-$1"
	while
		found=
		marked=$(grep -ls "$2" /proc/[0-9]*/environ)
		for process in /proc/[0-9]*; do
			inspect "$process" || continue
			case $session:$marked in
			"$1":* | *"$process"/*) kill -9 "-$group" "${process#/proc/}" && found=1 ;;
			esac
		done
		[ "$found" ]
	do :; done
}

# freeze MARK: stops every process, and prints a line for each with MARK in its
# environment: its session and its arguments.
freeze() {
	kill -STOP -1
	for file in $(grep -ls "$1" /proc/[0-9]*/environ); do
		inspect "${file%/*}" && printf '%s %s\n' "$session" "$(tr '\0\n' '  ' <"${file%/*}/cmdline")"
	done
	end_git
}

for program in cat grep mkfifo rm setsid; do
	command -v "$program" >/dev/null || {
		echo "the image has no $program" >&2
		exit 1
	}
done
exec 7>&2 2>/dev/null
