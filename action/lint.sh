#!/usr/bin/env bash
# Lints once, and hands the annotations, the summary and the reports to the runner.
# seatrial's exit code is an output, not this script's own: the upload has yet to run.
# shellcheck source=action/runner.sh
source "$GITHUB_ACTION_PATH/action/runner.sh"

mkdir -p "$CACHE_DIR"
reports=$(mktemp -d "$RUNNER_TEMP/seatrial/reports.XXXXXX")
sarif=$reports/seatrial.sarif json=$reports/seatrial.json summary=$reports/summary.md
args=(lint --format=github "--output=sarif=$sarif" "--output=markdown=$summary" "--output=json=$json" "--cache-dir=$CACHE_DIR")

# Adds an argument for each line of an input. Joined to its flag, a value cannot pass for another flag.
each() {
  local prefix=$1 line
  while read -r line; do
    [[ -z $line ]] || args+=("$prefix$line")
  done <<<"${2//$'\r'/}"
}

# A misspelt "true" must not turn a check off in silence.
enabled() {
  case $2 in
    true | True | TRUE) return 0 ;;
    false | False | FALSE | "") return 1 ;;
  esac
  fail "the $1 input must be true or false"
}

each --base= "$BASE"
each --fail-on= "$INPUT_FAIL_ON"
each --config= "$INPUT_CONFIG"
each --cluster= "$INPUT_CLUSTERS"
each --policy= "$INPUT_POLICIES"
each --chart-mirror= "$INPUT_CHART_MIRROR"
each --baseline= "$INPUT_BASELINE"
each --allow-host= "$INPUT_ALLOW_HOSTS"
if enabled offline "$INPUT_OFFLINE"; then args+=(--offline); fi
if enabled strict "$INPUT_STRICT"; then args+=(--strict); fi
if enabled verbose "$INPUT_VERBOSE"; then args+=(--verbose); fi
args+=(--)
each "" "$INPUT_PATHS"

cache=false upload=false
if enabled cache "$INPUT_CACHE"; then cache=true; fi
if enabled upload-sarif "$INPUT_UPLOAD_SARIF"; then upload=true; fi

# Code scanning takes an upload as all there is on that ref. Only these two events have a ref of their own.
if [[ $upload == true && -n $BASE && $GITHUB_EVENT_NAME != pull_request && $GITHUB_EVENT_NAME != merge_group ]]; then
  warn "SARIF is not uploaded: it holds only new findings, and would close this branch's older alerts. Set base to none."
  upload=false
fi

code=0
"$BINARY" "${args[@]}" || code=$?
output exit-code "$code"
if ((code > 1)); then
  echo "::error title=seatrial::seatrial could not finish (exit code $code); the log above says why"
  exit
fi

cat "$summary" >>"$GITHUB_STEP_SUMMARY"
for severity in error warning note; do
  # The report has one field a line and escapes the quotes in strings, so this needs no jq on the runner.
  output "${severity}s" "$(grep -c "^ *\"severity\": \"$severity\"" "$json" || true)"
done
output sarif "$sarif"
output json "$json"
output upload "$upload"
output root "$(git rev-parse --show-toplevel 2>/dev/null || pwd)"
# Saving an empty directory earns a warning on every run.
if [[ $cache == true && -n $(ls -A "$CACHE_DIR") ]]; then
  output save-cache true
fi
