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
    - gocheckcompilerdirectives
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
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      # The layers, from the bottom. Each may import those below it; tests may import any.
      # A name that ends in "$" is one package, and any other also covers its subpackages.
      rules:
        below-catalog:
          files:
            - "${base-path}/internal/{fault,vector,memory,storage,format,function,expr}/**"
            - "!$test"
          list-mode: lax
          deny:
            - {pkg: mrsql/catalog, desc: it is a higher layer}
        below-sql:
          files:
            - "${base-path}/internal/{fault,vector,memory,storage,format,function,expr}/**"
            - "${base-path}/catalog/**"
            - "!$test"
          list-mode: lax
          deny:
            - {pkg: mrsql/sql, desc: it is a higher layer}
        below-plan:
          files:
            - "${base-path}/internal/{fault,vector,memory,storage,format,function,expr}/**"
            - "${base-path}/catalog/**"
            - "${base-path}/sql/**"
            - "!$test"
          list-mode: lax
          deny:
            - {pkg: mrsql/plan, desc: it is a higher layer}
        below-exec:
          files:
            - "${base-path}/internal/{fault,vector,memory,storage,format,function,expr}/**"
            - "${base-path}/catalog/**"
            - "${base-path}/sql/**"
            - "${base-path}/plan/**"
            - "!$test"
          list-mode: lax
          deny:
            - {pkg: mrsql/exec, desc: it is a higher layer}
        below-engine:
          files:
            - "${base-path}/internal/{fault,vector,memory,storage,format,function,expr}/**"
            - "${base-path}/catalog/**"
            - "${base-path}/sql/**"
            - "${base-path}/plan/**"
            - "${base-path}/exec/**"
            - "!$test"
          list-mode: lax
          deny:
            - {pkg: mrsql/engine, desc: it is a higher layer}
        below-the-ways-in:
          files:
            - "${base-path}/internal/{fault,vector,memory,storage,format,function,expr}/**"
            - "${base-path}/catalog/**"
            - "${base-path}/sql/**"
            - "${base-path}/plan/**"
            - "${base-path}/exec/**"
            - "${base-path}/engine/**"
            - "!$test"
          list-mode: lax
          deny:
            - {pkg: mrsql$, desc: it is a higher layer}
            - {pkg: mrsql/front/render, desc: it is a higher layer}
            - {pkg: mrsql/front/shell, desc: it is a higher layer}
            - {pkg: mrsql/front/server, desc: it is a higher layer}
            - {pkg: mrsql/front/joinbench, desc: it is a higher layer}
        grammar:
          files: ["$all", "!${base-path}/sql/**"]
          list-mode: lax
          deny:
            - {pkg: github.com/pingcap/tidb, desc: only sql sees TiDB's tree}
