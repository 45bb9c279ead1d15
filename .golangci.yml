version: "2"

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - exhaustive
    - gocheckcompilerdirectives
    - lll
    - nolintlint
    - unconvert
    - usestdlibvars
  exclusions:
    # Unchecked Close, Flush, Remove and printing.
    presets: [std-error-handling]
  settings:
    errorlint:
      # A message may quote an error without wrapping it.
      errorf: false
    exhaustive:
      # A switch over kinds, layouts or orderings lists them all, so that a new one cannot fall into a default.
      ignore-enum-types: '^([^m]|m[^r]|mrsql/([^i]|internal/[^t]))'
    lll:
      line-length: 140
      tab-width: 4
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      # Imports run one way: internal, catalog, plan, sql, exec, engine, the ways in. Tests may import anything.
      # Each rule denies the module, and then allows the folder itself and those that it stands on.
      rules:
        internal:
          files: ["${base-path}/internal/**", "!$test"]
          list-mode: lax
          allow: [mrsql/internal]
          deny: [{pkg: mrsql, desc: it is a higher layer}]
        catalog:
          files: ["${base-path}/catalog/**", "!$test"]
          list-mode: lax
          allow: [mrsql/internal, mrsql/catalog]
          deny: [{pkg: mrsql, desc: it is a higher layer}]
        plan:
          files: ["${base-path}/plan/**", "!$test"]
          list-mode: lax
          allow: [mrsql/internal, mrsql/catalog, mrsql/plan]
          deny: [{pkg: mrsql, desc: it is a higher layer}]
        sql:
          files: ["${base-path}/sql/**", "!$test"]
          list-mode: lax
          allow: [mrsql/internal, mrsql/catalog, mrsql/plan, mrsql/sql]
          deny: [{pkg: mrsql, desc: it is a higher layer}]
        exec:
          files: ["${base-path}/exec/**", "!$test"]
          list-mode: lax
          allow: [mrsql/internal, mrsql/catalog, mrsql/plan, mrsql/exec]
          deny: [{pkg: mrsql, desc: it is a higher layer}]
        engine:
          files: ["${base-path}/engine/**", "!$test"]
          list-mode: lax
          allow: [mrsql/internal, mrsql/catalog, mrsql/plan, mrsql/sql, mrsql/exec, mrsql/engine]
          deny: [{pkg: mrsql, desc: it is a higher layer}]
        grammar:
          files: ["$all", "!${base-path}/sql/tidb/**"]
          list-mode: lax
          deny: [{pkg: github.com/pingcap/tidb, desc: only sql/tidb sees TiDB's tree}]
