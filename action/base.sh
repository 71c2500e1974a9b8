#!/usr/bin/env bash
# Chooses the commit to compare with, and fetches until the checkout holds its merge base with HEAD.
# Outputs commit, unless everything is to be reported.
# shellcheck source=action/runner.sh
source "$GITHUB_ACTION_PATH/action/runner.sh"
export GIT_TERMINAL_PROMPT=0

pull_request_base() {
  # The usual checkout is GitHub's trial merge. Its first parent is the exact base, whereas the event's
  # base.sha can be older, which would blame this pull request for what others have merged since.
  local first second
  read -r first second <<<"$(git cat-file commit HEAD | sed -n '/^$/,$d; s/^parent //p' | tr '\n' ' ')"
  if [[ -n $second && $second == "$PULL_REQUEST_HEAD" ]]; then
    echo "$first"
  else
    echo "$GITHUB_BASE_REF"
  fi
}

case $INPUT_BASE in
  none | "") exit 0 ;;
  auto)
    case $GITHUB_EVENT_NAME in
      # Not pull_request_target: its checkout is the base itself, so a comparison would pass anything.
      pull_request) ref=$(pull_request_base) ;;
      merge_group) ref=$MERGE_GROUP_BASE ;;
      *) exit 0 ;;
    esac
    ;;
  *) ref=$INPUT_BASE ;;
esac

# Take the ~2 or ^ off a revision, and keep git from reading the rest as an option or a refspec.
name=${ref%%[~^]*}
steps=${ref#"$name"}
if [[ $name == [-+]* || $steps == *[!0-9~^]* ]] || ! git check-ref-format --allow-onelevel "$name"; then
  fail "the base is not a branch, tag or commit"
fi
head=$(git rev-parse --verify HEAD) || fail "comparing with a base needs a git checkout; run actions/checkout first"

commit_of() {
  git rev-parse --quiet --verify "$1^{commit}"
}

shallow() {
  [[ $(git rev-parse --is-shallow-repository) == true ]]
}

fetch() {
  git fetch --quiet --no-tags --no-recurse-submodules "$@" ||
    fail "could not fetch the base. Check that it exists; if the checkout keeps no credentials, give it fetch-depth: 0"
}

if ! tip=$(commit_of "$name" || commit_of "refs/remotes/origin/$name"); then
  # A depth would make a complete clone shallow.
  if shallow; then
    fetch --depth=1 origin "${name#origin/}"
  else
    fetch origin "${name#origin/}"
  fi
  tip=$(commit_of FETCH_HEAD)
fi

ready() {
  base=$(commit_of "$tip$steps") && git merge-base "$head" "$base" >/dev/null
}

for more in --deepen=1 --deepen=64 --deepen=1024 --unshallow; do
  if ready || ! shallow; then
    break
  fi
  fetch "$more" origin "$head" "$tip"
done
ready || fail "the base shares no history with HEAD"
output commit "$base"
