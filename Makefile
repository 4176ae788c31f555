VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
BINDIR ?= $(or $(shell go env GOBIN),$(shell go env GOPATH)/bin)
EXE := interlock$(shell go env GOEXE)
GOLANGCI_LINT ?= golangci-lint
FUZZTIME ?= 10m
BENCH ?= .
AGENTS ?= .
AGENTS_DIR ?= .tools/agents
# The commit whose module make rollout upgrades from: one from before profiles.
ROLLOUT_FROM := 06571b9b191e2b996818ce91a47a6952c99460d0
LITELLM ?= $(shell command -v litellm)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
# Everything that goes into the wasm module.
WASM_PACKAGES := ./plugin/... ./guard/... ./evaluator/...

.PHONY: build install demo test race vet lint e2e browser soak rollout check-examples bench microbench fuzz
.PHONY: envoy-gateway corpus corpus-check corpus-record real-model agents screenshot dist push clean

build:
	go run ./internal/cmd/build -o bin -version '$(VERSION)'

install: build
	install -d '$(BINDIR)'
	install bin/$(EXE) '$(BINDIR)/$(EXE)'

demo: build
	bin/$(EXE) demo

test:
	ENVOY= go test ./...
	@echo "Skipped: the end-to-end cases under Envoy; run make e2e."
	@echo "Skipped: the dashboard in browsers; run make browser."

# e2e covers the guard and the core, which the native engine runs side by side. Their own tests start no
# goroutines. The cases under serve are skipped: the detector cannot see another process.
# So are the slowest cases whose bulk is the bytes of single streams.
race:
	ENVOY= go test -race -timeout 30m -skip '^Test(EachTransport|EachLimit|SDKs|Masking)|/^serve(-local)?$$' ./host/... ./e2e/...

vet:
	go vet -tags realmodel,agents,rollout ./...
	GOOS=wasip1 GOARCH=wasm go vet $(WASM_PACKAGES)

lint: vet
	$(GOLANGCI_LINT) run ./...

# The cases under our own host are part of make test. A host's name is the second or third part of a case's.
e2e: ours := ^(wazero|native|serve|serve-local)$$
e2e:
	envoys=$$(e2e/find-envoy.sh) && ENVOY=$$envoys go test -count=1 -timeout 30m -skip '/$(ours)|//$(ours)' ./e2e/...

browser: build e2e/browser/node_modules
	cd e2e/browser && npx --no tsc -- -p tsconfig.json
	envoys=$$(e2e/find-envoy.sh) && ENVOY=$${envoys##*:} node --test --test-reporter spec e2e/browser/*.test.js

e2e/browser/node_modules: e2e/browser/package.json
	npm install --prefix e2e/browser --no-package-lock --ignore-scripts --no-audit --no-fund --loglevel error
	touch '$@'

soak:
	envoys=$$(e2e/find-envoy.sh) && ENVOY=$$envoys INTERLOCK_SOAK=50000 go test -count=1 -timeout 60m -v -run TestMemoryIsFlat ./e2e/

rollout: .tools/$(ROLLOUT_FROM)/interlock.wasm
	envoys=$$(e2e/find-envoy.sh) && ENVOY=$$envoys go test -tags rollout -count=1 -timeout 60m -v ./e2e/rollout \
		-old '$(abspath $<)'

.tools/$(ROLLOUT_FROM)/interlock.wasm:
	mkdir -p '$(@D)/source'
	git archive -o '$(@D)/source.tar' $(ROLLOUT_FROM)
	tar -x -f '$(@D)/source.tar' -C '$(@D)/source'
	go -C '$(@D)/source' run ./internal/cmd/build -module-only -o '$(abspath $(@D))'
	rm -r '$(@D)/source' '$(@D)/source.tar'

# ENVOY_GATEWAY is an envoy-gateway binary. The test has no network, so the module's dependencies are fetched first.
envoy-gateway:
	$(if $(ENVOY_GATEWAY),,$(error name the binary: make $@ ENVOY_GATEWAY=FILE))
	go mod download
	envoys=$$(e2e/find-envoy.sh) && ENVOY=$$envoys ENVOY_GATEWAY='$(abspath $(ENVOY_GATEWAY))' \
		go test -count=1 -timeout 30m -v -exec '$(CURDIR)/e2e/loopback-only.sh' -run TestEnvoyGateway ./e2e

check-examples:
	e2e/check-examples.sh

# LiteLLM takes part if its command is on PATH or in LITELLM, and Envoy if one can be had.
bench: build
	envoys=$$(e2e/find-envoy.sh); go run ./e2e/cmd/bench -envoy "$${envoys##*:}" -litellm '$(LITELLM)' $(BENCHFLAGS)

microbench:
	go test -p 1 -run '^$$' -bench '$(BENCH)' -benchmem ./...

# The go command fuzzes one target at a time.
fuzz:
	@set -e; for dir in $$(go list -f '{{.Dir}}' ./...); do \
		for target in $$(cat "$$dir"/*_test.go 2>/dev/null | sed -n 's/^func \(Fuzz[A-Za-z0-9_]*\)(.*/\1/p'); do \
			echo "$$target in $$dir"; \
			go test -run '^$$' -fuzz "^$$target\$$" -fuzztime '$(FUZZTIME)' "$$dir"; \
		done; \
	done

# CORPUS is a directory of labelled calls, with the score.py that scores them.
corpus: build
	$(if $(CORPUS),,$(error name the corpus: make corpus CORPUS=DIR))
	python3 '$(CORPUS)/score.py' --cmd 'bin/$(EXE) check --batch' $(SCOREFLAGS) '$(CORPUS)'/*.jsonl

# The check fails if a file of the corpus scores worse than it did at the last record, or if the
# module answers a call differently for having its jumps rewritten.
corpus-check corpus-record:
	$(if $(CORPUS),,$(error name the corpus: make $@ CORPUS=DIR))
	go test -count=1 -v -run TestFullCorpus ./guard -corpus '$(abspath $(CORPUS))' $(if $(filter %-record,$@),-record)
	go test -count=1 -v -run TestPlugin ./internal/build -corpus '$(abspath $(CORPUS))'

# MODEL is the GGUF file of an instruct model. Needs llama.cpp's llama-server, on PATH or in LLAMA_SERVER.
real-model:
	$(if $(MODEL),,$(error name the model: make real-model MODEL=FILE.gguf))
	MODEL='$(abspath $(MODEL))' go test -tags realmodel -count=1 -v ./e2e/realmodel

# AGENTS picks the cases, as in AGENTS=gemini/run. Envoy takes part if one can be had.
agents: build $(AGENTS_DIR)/installed
	ENVOY=$$(e2e/find-envoy.sh) go test -tags agents -count=1 -timeout 60m -v -run 'TestAgents/$(AGENTS)' ./e2e/agents \
		-interlock '$(CURDIR)/bin/$(EXE)' -agents '$(abspath $(AGENTS_DIR))/node_modules/.bin'

# Only these two need their install scripts, which put the platform's binary in place.
$(AGENTS_DIR)/installed: e2e/agents/package.json
	mkdir -p '$(AGENTS_DIR)'
	cp $< '$(AGENTS_DIR)'
	npm install --prefix '$(AGENTS_DIR)' --ignore-scripts --no-audit --no-fund --loglevel error
	npm rebuild --prefix '$(AGENTS_DIR)' @anthropic-ai/claude-code opencode-ai
	touch '$@'

# SHOTS is a directory for pictures of every tab, at two widths, light and dark.
screenshot: build e2e/browser/node_modules
	node e2e/browser/screenshot.js docs/images/dashboard.png $(SHOTS)

dist:
	rm -rf dist
	go run ./internal/cmd/release -o dist -version '$(VERSION)' -platforms '$(PLATFORMS)'

push:
	$(if $(IMAGE),,$(error name the image: make push IMAGE=REGISTRY/REPOSITORY[:TAG]))
	go run ./internal/cmd/release -version '$(VERSION)' -push '$(IMAGE)'

clean:
	rm -rf bin dist
