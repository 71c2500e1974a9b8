package fetch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"unicode"

	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/errdef"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/errcode"
)

const maxErrorRunes = 400

var (
	errDigest    = errors.New("the download does not match its digest")
	errTruncated = errors.New("the download was cut short")
	errDenied    = errors.New("access denied; credentials are missing or wrong")
)

// A hostError concerns a whole host. It never names what was asked for, so that
// every unit it stops has the same reason and the report can fold them.
type hostError struct{ host, problem string }

func (e hostError) Error() string { return e.host + " " + e.problem }

// HTTP and git word the same cause alike.
const (
	causeName        = "its name does not resolve"
	causeConnect     = "the connection failed"
	causeTimeout     = "it did not answer in time"
	causeCertificate = "its certificate is not trusted"
)

func unreachable(host, cause string) hostError {
	return hostError{host, "is unreachable: " + cause}
}

type statusError int

func (e statusError) Error() string {
	return strings.TrimSpace(fmt.Sprintf("the server answered %d %s", int(e), http.StatusText(int(e))))
}

// explain words a failure. The libraries' own texts quote signed URLs and response bodies.
func explain(label string, err error) error {
	if err == nil {
		return nil
	}
	if host, ok := errors.AsType[hostError](err); ok {
		return host
	}
	if response, ok := errors.AsType[*errcode.ErrorResponse](err); ok {
		err = statusError(response.StatusCode)
	}
	if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err
	}
	switch {
	case errors.Is(err, errdef.ErrNotFound):
		err = statusError(http.StatusNotFound)
	case errors.Is(err, auth.ErrBasicCredentialNotFound), errors.Is(err, statusError(http.StatusUnauthorized)):
		err = errDenied
	case errors.Is(err, content.ErrMismatchedDigest), errors.Is(err, content.ErrTrailingData):
		err = errDigest
	}
	return fmt.Errorf("%s: %w", label, err)
}

// publish is the last step of every error that leaves the package.
func publish(ctx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	}
	return errors.New(oneLine(err.Error()))
}

func oneLine(text string) string {
	words := strings.FieldsFunc(Redact(text), func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	return fmt.Sprintf("%.*s", maxErrorRunes, strings.Join(words, " "))
}

// display shortens a URL for a message. The query goes too, since any parameter may be a token.
func display(address string) string {
	address, _, _ = strings.Cut(Redact(address), "?")
	return strings.TrimRight(address, "/")
}
