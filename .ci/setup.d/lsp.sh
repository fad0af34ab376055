# Real language servers, outside the checkout. The tests put $POLY_LSP_SERVERS/bin on poly's PATH.
export POLY_LSP_SERVERS=${POLY_LSP_SERVERS:-/var/tmp/polycode-lsp-servers}
if [ ! -x "$POLY_LSP_SERVERS/bin/typescript-language-server" ]; then
	npm install --global --prefix "$POLY_LSP_SERVERS" --ignore-scripts --no-audit --no-fund --loglevel=error \
		typescript@5.9.3 typescript-language-server@5.1.3
fi
if [ ! -x "$POLY_LSP_SERVERS/bin/gopls" ]; then
	if command -v micromamba >/dev/null; then
		# Only the one program: its environment would bring a Go of its own.
		micromamba create -y -q --no-deps -p "$POLY_LSP_SERVERS/conda" -c conda-forge gopls=0.20.0
		cp "$POLY_LSP_SERVERS/conda/bin/gopls" "$POLY_LSP_SERVERS/bin/"
	else
		GOBIN=$POLY_LSP_SERVERS/bin go install golang.org/x/tools/gopls@v0.20.0
	fi
fi
