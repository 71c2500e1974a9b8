export PATH := $(CURDIR)/.tools/bin:$(PATH)

SHARED ?= ../shared
BIN := $(CURDIR)/bin/seatrial

.PHONY: build test race lint generate acceptance conformance differential bench

build:
	go build -o $(BIN) ./cmd/seatrial

test:
	go test -timeout 30m ./...

race:
	go test -race -timeout 60m ./...

# .ci/install-tools puts the linters in .tools/bin.
lint:
	for os in linux darwin windows; do GOOS=$$os go vet ./... || exit 1; done
	golangci-lint run --build-tags conformance,differential
	opa check --strict --capabilities .regal/capabilities.json rules policies
	regal lint rules policies
	actionlint

# Rewrites the schemas, the rule index and the samples in the docs.
generate:
	UPDATE=1 go test -count=1 -run TestGenerated ./pkg/lint ./pkg/internal/policy

acceptance: build
	status=0; for suite in cases verdicts corpus incidents; do $(SHARED)/bin/score $$suite $(BIN) || status=1; done; exit $$status

conformance: build
	SEATRIAL=$(BIN) go test -tags conformance -count=1 -timeout 60m -v ./conformance

differential: build
	SEATRIAL=$(BIN) SHARED=$(abspath $(SHARED)) go test -tags differential -count=1 -timeout 30m -v ./differential

bench: build
	go run ./bench -seatrial $(BIN) -shared $(SHARED)
