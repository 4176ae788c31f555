version: "2"

run:
  tests: true
  build-tags:
    - agents
    - realmodel
    - rollout

linters:
  default: standard
  enable:
    - copyloopvar
    - durationcheck
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - wastedassign
  exclusions:
    presets:
      # Close, Flush, Remove and Fprint, whose errors have nowhere to go.
      - std-error-handling
    rules:
      # The SDK's interfaces spell it so.
      - path: (^|/)plugin/[^/]+\.go$
        text: "var-naming: method .*Http"
      # These are deprecated to keep library users away. Interlock itself is meant to call them.
      - path: (^|/)guard/
        linters: [staticcheck]
        text: "SA1019: .*(This is for the guard's own use|Call guard.LoadPolicy. Load does not know)"
      - path: (^|/)(plugin|host/cmd/interlock)/
        linters: [staticcheck]
        text: "SA1019: .*This is Interlock's own wiring"

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
