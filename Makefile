export CGO_ENABLED = 0

FUZZTIME ?= 1m
PEERS ?= $(HOME)/.cache/polycode-peers
CROSS := $(foreach os,linux darwin windows,vet-$(os)-amd64 vet-$(os)-arm64)

.PHONY: build test race fuzz vet $(CROSS) lint packages bench

build:
	go build -trimpath -ldflags='-s -w' -o poly ./cmd/poly

test:
	go test ./...

race:
	CGO_ENABLED=1 go test -race -timeout 30m ./...

# go test fuzzes one target at a time.
fuzz:
	@grep -rHo --include='*_test.go' '^func Fuzz[A-Za-z0-9_]*' . | sort | while IFS=': ' read -r file _ target; do \
		echo "== $${file%/*} $$target"; \
		go test "$${file%/*}" -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) </dev/null || exit; \
	done

# go vet compiles what it checks. The tag adds the man page's generator.
vet: $(CROSS)
	GOOS=linux go vet -C bench ./...
$(CROSS): vet-%:
	GOOS=$(word 1,$(subst -, ,$*)) GOARCH=$(word 2,$(subst -, ,$*)) go vet -tags manual ./...

lint:
	golangci-lint run
	cd bench && GOOS=linux golangci-lint run

packages:
	goreleaser release --snapshot --clean --parallelism 2

bench: build
	test -e '$(PEERS)/node_modules/.package-lock.json' || bench/install-peers '$(PEERS)'
	go run -C bench . -peers '$(abspath $(PEERS))' -poly ../poly
