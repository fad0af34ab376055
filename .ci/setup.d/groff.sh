# Renders the man page in its test.
if ! command -v groff >/dev/null; then
	apt-get update -qq
	DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends groff-base
fi
