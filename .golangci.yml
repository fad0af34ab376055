version: "2"
run:
  timeout: 15m
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, forbidigo, misspell, unconvert, usestdlibvars]
  settings:
    depguard:
      rules:
        processes:
          files: [$all, "!$test", "!**/internal/sandbox/**", "!**/internal/polytest/**"]
          deny:
            - {pkg: os/exec, desc: only package sandbox starts processes}
        tools:
          files: ["**/internal/tool/*.go", "!$test"]
          deny:
            - {pkg: os$, desc: tools reach files through the workspace}
            - {pkg: net$, desc: tools reach the network through netguard}
            - {pkg: net/http, desc: tools reach the network through netguard}
        adapters:
          files: [$all, "!$test", "!**/internal/app/**", "!**/internal/llm/**", "!**/internal/polytest/**"]
          deny:
            - {pkg: polycode/internal/llm/, desc: only package app knows the provider adapters}
        terminal:
          files: [$all, "!$test", "!**/internal/tui/**"]
          deny:
            - {pkg: github.com/charmbracelet/ultraviolet, desc: only package tui knows the terminal libraries}
    forbidigo:
      analyze-types: true
      forbid:
        - {pattern: '^(os\.StartProcess|syscall\.(ForkExec|StartProcess|Exec))$', msg: only package sandbox starts processes}
        - {pattern: '^http\.(Get|Head|Post|PostForm|DefaultClient)$', msg: use a client from netguard or the provider's own}
        - {pattern: '^os\.Setenv$', msg: nothing enters poly's own environment}
  exclusions:
    presets: [std-error-handling]
    rules:
      - {path: '_test\.go|internal/polytest/', linters: [forbidigo]}
      - {path: internal/sandbox/, linters: [forbidigo], text: starts processes}
formatters:
  enable: [gofmt]
