# Every target installs what it needs first. docs/development.md describes them.

APP := build/bin/errand
TAGS := desktop,production,webkit2_41

ifeq ($(shell uname),Darwin)
export CGO_LDFLAGS += -framework UniformTypeIdentifiers
HAS_DISPLAY := yes
else
HAS_DISPLAY := $(DISPLAY)$(WAYLAND_DISPLAY)
endif

.PHONY: run build compile test test-window test-ollama eval test-miniwob lint generate check-generated setup clean

run: build
ifeq ($(HAS_DISPLAY),)
	@echo "There is no display to open the window on, so here is the demo, in a hidden browser."
	$(APP) demo --headless
else
	$(APP)
endif

build:
	@build/setup.sh app
	@$(MAKE) --no-print-directory compile

compile:
	npm --prefix frontend run --silent build
	go build -tags $(TAGS) -ldflags '-s -w' -o $(APP) .

# The tests mostly wait for browsers, so more run at once than there may be cores. Linting vets them.
test:
	@build/setup.sh app test
	@$(MAKE) --no-print-directory compile
	npm --prefix frontend run --silent test
	go test -vet=off -p 3 -timeout 20m ./...
	@$(MAKE) --no-print-directory test-window

# Only the copy with the e2e tag lets the tests read the window through WebKit's inspector.
test-window:
	go build -tags $(TAGS),e2e -ldflags '-s -w' -o $(APP)-e2e .
	go test -vet=off -p 2 -count=1 -tags e2e -run '$(RUN)' ./e2e/...

test-ollama:
	@build/setup.sh browser
	go test -count=1 -timeout 30m -v -run Ollama -tags ollama ./core/agent/

# Only the package's pages are used, so its Python dependencies are left out.
MINIWOB_VERSION := 1.1.0
MINIWOB := .tools/miniwob-$(MINIWOB_VERSION)/miniwob/html

$(MINIWOB):
	python3 -m pip install --quiet --no-deps --no-compile --only-binary :all: --ignore-requires-python --target .tools/miniwob-$(MINIWOB_VERSION) miniwob==$(MINIWOB_VERSION)

eval: $(MINIWOB)
	@build/setup.sh browser
	@go run ./eval -pages $(MINIWOB) -model '$(MODEL)' $(if $(TASKS),-tasks '$(TASKS)') $(if $(EPISODES),-episodes '$(EPISODES)') \
		$(if $(STEPS),-steps '$(STEPS)') $(if $(SEED),-seed '$(SEED)') $(foreach option,$(OPTIONS),-option '$(option)')

test-miniwob: $(MINIWOB)
	@build/setup.sh browser
	go test -count=1 -timeout 60m -tags miniwob -run '$(RUN)' ./eval/ -pages '$(abspath $(MINIWOB))' $(if $(EPISODES),-episodes '$(EPISODES)')

lint:
	@build/setup.sh lint
	.tools/bin/golangci-lint run
	npm --prefix frontend run --silent lint
	npm --prefix frontend run --silent typecheck
	npm --prefix pagescript run --silent lint
	npm --prefix pagescript run --silent typecheck
	shellcheck build/*.sh .ci/run

generate:
	@build/setup.sh pagescript
	npm --prefix pagescript run --silent build
	tsoutputtype=interfaces go run -tags bindings . >/dev/null

check-generated:
	@build/check-generated.sh

setup:
	@build/setup.sh app test lint

clean:
	rm -rf build/bin frontend/dist/*
