# Real MCP servers and the protocol's conformance suite, outside the checkout.
export POLY_MCP_SERVERS=${POLY_MCP_SERVERS:-/var/tmp/polycode-mcp-servers}
if [ ! -e "$POLY_MCP_SERVERS/node_modules/.package-lock.json" ]; then
	npm install --prefix "$POLY_MCP_SERVERS" --ignore-scripts --no-audit --no-fund --loglevel=error \
		@modelcontextprotocol/server-everything@2026.8.31 \
		@modelcontextprotocol/server-filesystem@2026.8.31 \
		@modelcontextprotocol/conformance@0.1.16
fi
# The suite needs Node 22, and installing a Python server needs uv.
if [ ! -x "$POLY_MCP_SERVERS/tools/bin/uv" ]; then
	micromamba create -q -y -p "$POLY_MCP_SERVERS/tools" -c conda-forge nodejs=22 uv
fi
