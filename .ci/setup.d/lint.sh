if ! command -v golangci-lint >/dev/null; then
	lint_dir=${XDG_CACHE_HOME:-$HOME/.cache}/polycode-ci/lint
	if command -v micromamba >/dev/null; then
		micromamba create -y -q -p "$lint_dir" -c conda-forge golangci-lint=2.12.2
	else
		GOBIN=$lint_dir/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
	fi
	# Only the one program: the environment may bring a Go of its own.
	mkdir -p "$lint_dir/only"
	ln -sf "$lint_dir/bin/golangci-lint" "$lint_dir/only/"
	PATH=$PATH:$lint_dir/only
fi
