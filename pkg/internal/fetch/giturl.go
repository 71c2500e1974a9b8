package fetch

import (
	"errors"
	"net/url"
	"regexp"
	"strings"
	"unicode"
)

// Git, curl, ssh and Go each split an odd URL in their own way. These forms are narrow enough that all
// see the same host, and none has a user, host or path that could be taken for an option.
const (
	gitHost  = `(?:\w[\w.-]*|\[[0-9a-fA-F:]+\])`
	gitLogin = `(?:\w[\w.+-]*@)?`
)

var (
	httpRemote = regexp.MustCompile(`^https?://(?:[^/?#@\\\s]*@)?` + gitHost + `(?::\d+)?(?:/[^?#\s]*)?$`)
	sshRemote  = regexp.MustCompile(`^(?:ssh://` + gitLogin + `|git://)` + gitHost + `(?::\d+)?/[^?#\s]+$`)
	// Two characters at least, since one before a colon is a Windows drive.
	scpRemote = regexp.MustCompile(`^` + gitLogin + `(\w[\w.-]+):/?[\w~.][^\s:]*$`)

	errGitURL = errors.New("not a valid https, http, ssh or git URL")
)

type gitURL struct {
	text   string // as git gets it
	parsed *url.URL
}

func parseGitURL(text string) (gitURL, error) {
	address := text
	if match := scpRemote.FindStringSubmatch(text); match != nil && !strings.ContainsAny(text, "[]") {
		address = "ssh://" + match[1]
	} else if !httpRemote.MatchString(text) && !sshRemote.MatchString(text) {
		return gitURL{}, errGitURL
	}
	parsed, err := url.Parse(address)
	// Git decodes the path first and then looks for a bracketed host anywhere in the URL.
	if err != nil || strings.ContainsAny(parsed.Path, "[]") || strings.ContainsFunc(text+parsed.Path, unicode.IsControl) {
		return gitURL{}, errGitURL
	}
	return gitURL{text, parsed}, nil
}

// displayGit quotes only a valid URL: another may be a local path, or hide a password where Redact does not look.
func displayGit(text string) string {
	if _, err := parseGitURL(text); err != nil {
		return "(invalid URL)"
	}
	return display(text)
}
