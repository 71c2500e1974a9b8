package fetch

import (
	"regexp"
	"strings"
)

var (
	userInfo = regexp.MustCompile(`(?:ssh)?://[^/\s"<>]*@`)
	// A password with a bare slash makes the URL invalid, which is just when it gets quoted in an error.
	// Digits before the slash are a port, as in oci://host:5000/app@sha256:...
	slashedPassword = regexp.MustCompile(`://[^/\s"<>:@\[]+:(?:/|\d*[^\d/\s"<>])[^\s"<>]*@`)
	secretParameter = regexp.MustCompile(`(?i)([?&][\w-]*(?:token|password|secret|key|sig|signature|credential)=)[^&#\s"'<>]+`)
)

// Redact removes the user and password from every URL in text, and masks query parameters that hold secrets.
func Redact(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	text = slashedPassword.ReplaceAllString(text, "://")
	text = userInfo.ReplaceAllStringFunc(text, func(match string) string {
		scheme, user, _ := strings.Cut(match, "://")
		if scheme == "ssh" && !strings.Contains(user, ":") {
			return match // a login name, where in an https URL it would be a token
		}
		return scheme + "://"
	})
	return secretParameter.ReplaceAllString(text, "${1}***")
}
