version: 2
project_name: seatrial

builds:
  - main: ./cmd/seatrial
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

# action/find.sh downloads these names. Windows has tar too, so one format serves every runner.
archives:
  - formats: [tar.gz]
    name_template: "seatrial_{{ .Version }}_{{ .Os }}_{{ .Arch }}"

checksum:
  name_template: checksums.txt
  algorithm: sha256

release:
  prerelease: auto
