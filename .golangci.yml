version: "2"

run:
  build-tags: [e2e, ollama, miniwob]

linters:
  default: standard
  enable: [bodyclose, errorlint, misspell, nolintlint, rowserrcheck, unconvert]
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]
  settings:
    staticcheck:
      # QF checks are editors' suggestions, not faults.
      # ST1005 wants errors in lower case; Errand's are often whole sentences for people.
      checks: [all, -QF*, -ST1000, -ST1003, -ST1005, -ST1016, -ST1020, -ST1021, -ST1022]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
