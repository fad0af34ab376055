# Recorded provider traffic, which belongs to other projects and is read in
# place. The tests' own fixtures cover the same ground where there is none.
if [ -n "${POLY_RECORDINGS:-}" ]; then
	export POLY_RECORDINGS
elif [ -d ../shared/recordings ]; then
	POLY_RECORDINGS=$(realpath ../shared/recordings)
	export POLY_RECORDINGS
fi
