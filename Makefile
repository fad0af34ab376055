export CGO_ENABLED = 0

.PHONY: build test vet lint

build:
	go build -trimpath -ldflags='-s -w' -o poly ./cmd/poly

test:
	go test ./...

vet:
	go vet ./...
	GOOS=darwin GOARCH=arm64 go vet ./...
	GOOS=windows GOARCH=amd64 go vet ./...

lint:
	golangci-lint run
