capabilities:
  from:
    file: .regal/capabilities.json

rules:
  idiomatic:
    # The library is one file a package, and the examples are copied into users' own folders.
    directory-package-mismatch:
      exclude-test-suffix: true
      ignore:
        files: [rules/lib/*, policies/examples/*]
    # seatrial builds its query from the rules that are on.
    no-defined-entrypoint:
      level: ignore
  imports:
    unresolved-reference:
      except-paths: ["data.tables.**"]
  performance:
    with-outside-test-context:
      ignore:
        files: ["*_test.rego"]
  style:
    # A chain of else reads as one table.
    default-over-else:
      level: ignore
    external-reference:
      max-allowed: 4
    line-length:
      max-line-length: 140
    # "Any item is in the set" is one line with [_].
    prefer-some-in-iteration:
      level: ignore
