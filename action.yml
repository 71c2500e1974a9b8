name: seatrial
description: Report what Helm, Flux or Argo CD would fail to install from this repository, without a cluster.
branding:
  icon: anchor
  color: blue

inputs:
  paths:
    description: Report only on these paths, one a line. The whole repository still informs the result.
    default: ""
  working-directory:
    description: Where the repository is checked out. Paths in other inputs start here.
    default: .
  base:
    description: >-
      Report only what is new since this branch, tag or commit. "auto" compares pull requests and merge groups
      with their target and reports everything on other events. "none" always reports everything.
    default: auto
  fail-on:
    description: The least severity that fails the step (error, warning, note or never). Unset, it is warning.
    default: ""
  config:
    description: The configuration file. Unset, it is .seatrial.yaml at the repository root.
    default: ""
  clusters:
    description: Lint only these clusters, one a line.
    default: ""
  policies:
    description: Directories of your own rules, one a line.
    default: ""
  chart-mirror:
    description: A directory of NAME-VERSION.tgz charts, tried before the network.
    default: ""
  baseline:
    description: A file of known findings to leave out.
    default: ""
  allow-hosts:
    description: Fetch only from these hosts, one a line.
    default: ""
  offline:
    description: Fetch no charts.
    default: "false"
  strict:
    description: Fail if any unit is not fully rendered.
    default: "false"
  verbose:
    description: Show notes in annotations and the summary.
    default: "false"
  cache:
    description: Keep fetched charts and results between runs.
    default: "true"
  upload-sarif:
    description: Upload the findings to code scanning. The job needs write permission for security-events.
    default: "false"
  category:
    description: The code scanning category. Give each leg of a matrix its own.
    default: seatrial
  binary:
    description: A seatrial program that is already on the runner, to use instead of getting one.
    default: ""

outputs:
  errors:
    description: The number of errors.
    value: ${{ steps.lint.outputs.errors }}
  warnings:
    description: The number of warnings.
    value: ${{ steps.lint.outputs.warnings }}
  notes:
    description: The number of notes.
    value: ${{ steps.lint.outputs.notes }}
  sarif:
    description: The path of the SARIF report.
    value: ${{ steps.lint.outputs.sarif }}
  json:
    description: The path of the JSON report.
    value: ${{ steps.lint.outputs.json }}
  exit-code:
    description: 0 if nothing reached fail-on, 1 if something did, 2 if the run itself failed.
    value: ${{ steps.lint.outputs.exit-code }}

# Expressions are pasted into a script before the shell reads it, so they appear only under env.
# Caches are saved by their own steps, because actions/cache saves nothing once findings have failed the job.
runs:
  using: composite
  steps:
    - name: Find or download seatrial
      id: find
      shell: bash
      env:
        INPUT_BINARY: ${{ inputs.binary }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
      run: bash "$GITHUB_ACTION_PATH/action/find.sh"

    - name: Restore an earlier build
      id: built
      if: steps.find.outputs.build-key != ''
      uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.find.outputs.binary }}
        key: ${{ steps.find.outputs.build-key }}

    - name: Set up Go
      if: steps.find.outputs.build-key != '' && steps.built.outputs.cache-hit != 'true'
      uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
      with:
        go-version-file: ${{ steps.find.outputs.go-mod }}
        cache: false

    - name: Build seatrial
      id: build
      if: steps.find.outputs.build-key != '' && steps.built.outputs.cache-hit != 'true'
      shell: bash
      env:
        BINARY: ${{ steps.find.outputs.binary }}
        VERSION: ${{ steps.find.outputs.version }}
      run: bash "$GITHUB_ACTION_PATH/action/build.sh"

    - name: Save the build
      if: steps.build.outcome == 'success'
      uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.find.outputs.binary }}
        key: ${{ steps.find.outputs.build-key }}

    - name: Fetch the base
      id: base
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_BASE: ${{ inputs.base }}
        PULL_REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
        MERGE_GROUP_BASE: ${{ github.event.merge_group.base_sha }}
      run: bash "$GITHUB_ACTION_PATH/action/base.sh"

    - name: Restore charts
      id: charts
      if: inputs.cache == 'true'
      uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ runner.temp }}/seatrial/cache
        key: seatrial-charts-${{ runner.os }}-${{ github.job }}-${{ strategy.job-index }}-${{ github.sha }}
        restore-keys: |
          seatrial-charts-${{ runner.os }}-${{ github.job }}-${{ strategy.job-index }}-
          seatrial-charts-${{ runner.os }}-

    - name: Lint
      id: lint
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BINARY: ${{ steps.find.outputs.binary }}
        BASE: ${{ steps.base.outputs.commit }}
        CACHE_DIR: ${{ runner.temp }}/seatrial/cache
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_CLUSTERS: ${{ inputs.clusters }}
        INPUT_POLICIES: ${{ inputs.policies }}
        INPUT_CHART_MIRROR: ${{ inputs.chart-mirror }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_ALLOW_HOSTS: ${{ inputs.allow-hosts }}
        INPUT_OFFLINE: ${{ inputs.offline }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_VERBOSE: ${{ inputs.verbose }}
        INPUT_CACHE: ${{ inputs.cache }}
        INPUT_UPLOAD_SARIF: ${{ inputs.upload-sarif }}
      run: bash "$GITHUB_ACTION_PATH/action/lint.sh"

    - name: Save charts
      if: steps.lint.outputs.save-cache == 'true' && steps.charts.outputs.cache-hit != 'true'
      uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ runner.temp }}/seatrial/cache
        key: ${{ steps.charts.outputs.cache-primary-key }}

    - name: Upload to code scanning
      if: steps.lint.outputs.upload == 'true'
      uses: github/codeql-action/upload-sarif@ff2f1c621b7f889edc0d3c761ac2e6a3f8cdb0dd # v4.37.7
      with:
        sarif_file: ${{ steps.lint.outputs.sarif }}
        checkout_path: ${{ steps.lint.outputs.root }}
        category: ${{ inputs.category }}

    # Last, so that findings do not keep the steps above from running.
    - name: Pass or fail
      shell: bash
      env:
        EXIT_CODE: ${{ steps.lint.outputs.exit-code }}
      run: exit "$EXIT_CODE"
