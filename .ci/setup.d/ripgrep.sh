# The search tests compare their results with ripgrep's.
if ! command -v rg >/dev/null; then
	apt-get update -qq
	DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends ripgrep
fi
