# The Agent Client Protocol's own client and a validator for its schema, outside the checkout.
export POLY_ACP_SDK=${POLY_ACP_SDK:-/var/tmp/polycode-acp-sdk}
if [ ! -e "$POLY_ACP_SDK/node_modules/.package-lock.json" ]; then
	npm install --prefix "$POLY_ACP_SDK" --ignore-scripts --no-audit --no-fund --loglevel=error \
		@agentclientprotocol/sdk@2.14.0 ajv@8.17.1
fi
