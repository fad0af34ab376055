# make packages builds these in dist/. Nothing is published.
version: 2
project_name: polycode

before:
  hooks:
    - packaging/extras .extras

builds:
  - main: ./cmd/poly
    binary: poly
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X polycode/internal/version.release={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

snapshot:
  # A clean checkout of a tag has the tag's version.
  version_template: >-
    {{ if eq .Summary .Tag }}{{ .Version }}{{ else }}{{ incminor .Version }}-dev+{{ .ShortCommit }}{{ end }}

archives:
  - formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    wrap_in_directory: true
    builds_info: &owner {owner: root, group: root}
    files:
      - {src: README.md, info: *owner}
      - {src: CHANGELOG.md, info: *owner}
      - {src: CONTRIBUTING.md, info: *owner}
      - {src: docs, info: *owner}
      - {src: packaging/apparmor/poly, info: *owner}
      - {src: .extras/NOTICES, strip_parent: true, info: *owner}
      - {src: .extras/poly.1.gz, dst: man, strip_parent: true, info: *owner}
      - {src: .extras/completions/*, dst: completions, strip_parent: true, info: *owner}

nfpms:
  - formats: [deb]
    file_name_template: "{{ .ConventionalFileName }}"
    maintainer: The polycode maintainers
    section: devel
    description: |-
      terminal coding agent that works inside a sandbox
      poly is one static binary for any model provider. With default settings
      it cannot read your secrets, leave the project, or run a repository's
      configuration unasked.
    recommends: [ca-certificates, git]
    # It also has /usr/bin/poly.
    conflicts: [polyml]
    contents:
      - {src: .extras/poly.1.gz, dst: /usr/share/man/man1/poly.1.gz}
      - {src: .extras/completions/poly.bash, dst: /usr/share/bash-completion/completions/poly}
      - {src: .extras/completions/_poly, dst: /usr/share/zsh/vendor-completions/_poly}
      - {src: .extras/completions/poly.fish, dst: /usr/share/fish/vendor_completions.d/poly.fish}
      - {src: packaging/apparmor/poly, dst: /usr/share/polycode/apparmor/poly}
      - {src: .extras/NOTICES, dst: /usr/share/doc/polycode/NOTICES}
      - {src: README.md, dst: /usr/share/doc/polycode/README.md}
      - {src: CHANGELOG.md, dst: /usr/share/doc/polycode/CHANGELOG.md}
      - {src: CONTRIBUTING.md, dst: /usr/share/doc/polycode/CONTRIBUTING.md}
      - {src: docs, dst: /usr/share/doc/polycode/docs, type: tree}
    scripts:
      postinstall: packaging/deb/postinst
      preremove: packaging/deb/prerm
    deb:
      triggers:
        # An upgrade to AppArmor 4 runs postinst again.
        interest_noawait: [/etc/apparmor.d/abi/4.0]

checksum:
  name_template: SHA256SUMS
changelog:
  disable: true
release:
  disable: true
