package fetch

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"

	"oras.land/oras-go/v2/registry/remote/retry"

	"github.com/seatrial-dev/seatrial/pkg/internal/archive"
)

const (
	maxParallel    = 8
	maxRetries     = 3
	maxRetryWait   = 10 * time.Second
	maxRedirects   = 10
	connectTimeout = 10 * time.Second
	answerTimeout  = 30 * time.Second
	requestTimeout = 3 * time.Minute
	userAgent      = "seatrial"
)

var (
	errTooLarge = fmt.Errorf("the download is over the limit of %d MiB", archive.MaxCompressedBytes>>20)
	errProxy    = errors.New("the proxy did not connect to it")
)

// network carries every HTTP request, redirects and token requests included, so its rules have no way round.
// It stands in for Helm's getter, which takes no context and limits neither sizes nor redirects.
type network struct {
	hosts
	transport *http.Transport
	backoff   retry.Backoff
}

func newNetwork(allowedHosts []string) *network {
	return &network{
		hosts: hosts{allowed: allowedHosts, slots: make(lock, maxParallel)},
		transport: &http.Transport{
			Proxy:                 http.ProxyFromEnvironment,
			DialContext:           (&net.Dialer{Timeout: connectTimeout}).DialContext,
			TLSHandshakeTimeout:   connectTimeout,
			ResponseHeaderTimeout: answerTimeout,
			IdleConnTimeout:       answerTimeout,
			MaxIdleConnsPerHost:   maxParallel,
			ForceAttemptHTTP2:     true,
			// Some servers label a .tgz as gzip-encoded, and decoding it would break its digest.
			DisableCompression: true,
			OnProxyConnectResponse: func(_ context.Context, _ *url.URL, _ *http.Request, response *http.Response) error {
				if response.StatusCode != http.StatusOK {
					return errProxy
				}
				return nil
			},
		},
		backoff: retry.DefaultBackoff,
	}
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

// client adds retries and the rules for redirects to a function that calls send.
func (n *network) client(send roundTripper) *http.Client {
	policy := &retry.GenericPolicy{Retryable: retryable, Backoff: n.backoff, MaxWait: maxRetryWait, MaxRetry: maxRetries}
	return &http.Client{
		Transport: &retry.Transport{Base: send, Policy: func() retry.Policy { return policy }},
		CheckRedirect: func(next *http.Request, via []*http.Request) error {
			next.Header.Del("Referer") // it would carry the previous URL's query to another host
			switch {
			case len(via) > maxRedirects:
				return fmt.Errorf("more than %d redirects", maxRedirects)
			case via[len(via)-1].URL.Scheme == "https" && next.URL.Scheme != "https":
				return errors.New("refused a redirect from HTTPS to plain HTTP")
			}
			return nil
		},
	}
}

func retryable(response *http.Response, err error) (bool, error) {
	if err != nil {
		return errors.Is(err, errTruncated), nil
	}
	return retryableStatus(response.StatusCode), nil
}

func retryableStatus(code int) bool {
	return code == http.StatusTooManyRequests || code >= http.StatusInternalServerError
}

// send makes one attempt. It reads the whole body, so that a truncated one can be retried like any other failure.
func (n *network) send(transport *http.Transport, request *http.Request) (*http.Response, error) {
	target := request.URL
	if (target.Scheme != "http" && target.Scheme != "https") || target.Hostname() == "" {
		return nil, errors.New("the server pointed to a URL that is not http or https")
	}
	var response *http.Response
	err := n.contact(request.Context(), transport, target, func(reached func()) (err error) {
		ctx, cancel := context.WithTimeout(request.Context(), requestTimeout)
		defer cancel()
		outgoing := request.Clone(ctx)
		outgoing.Header.Set("User-Agent", userAgent)
		response, err = transport.RoundTrip(outgoing) //nolint:bodyclose // it is closed below, before it is replaced
		if err != nil {
			return connectionError(target.Host, err)
		}
		defer response.Body.Close()
		reached()
		if response.ContentLength > archive.MaxCompressedBytes {
			return errTooLarge
		}
		body, err := io.ReadAll(io.LimitReader(response.Body, archive.MaxCompressedBytes+1))
		switch {
		case ctx.Err() != nil:
			return fmt.Errorf("the download took longer than the limit of %s", requestTimeout)
		case err != nil:
			return errTruncated
		case len(body) > archive.MaxCompressedBytes:
			return errTooLarge
		}
		response.Request, response.Body = request, io.NopCloser(bytes.NewReader(body))
		return nil
	})
	if err != nil {
		return nil, err
	}
	return response, nil
}

// connectionError picks fixed words, because Go's include the resolver's address and ephemeral ports.
func connectionError(host string, err error) error {
	operation, _ := errors.AsType[*net.OpError](err)
	timeout, _ := errors.AsType[net.Error](err)
	switch {
	case errors.As(err, new(*net.DNSError)):
		return unreachable(host, causeName)
	case timeout != nil && timeout.Timeout():
		return unreachable(host, causeTimeout)
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return unreachable(host, causeCertificate)
	case errors.As(err, new(tls.RecordHeaderError)), operation != nil && operation.Op == "remote error":
		return unreachable(host, "the TLS handshake failed")
	case errors.Is(err, errProxy), operation != nil && operation.Op == "proxyconnect":
		return unreachable(host, errProxy.Error())
	case operation != nil && operation.Op == "dial":
		return unreachable(host, causeConnect)
	}
	return errTruncated
}

func read(ctx context.Context, client *http.Client, address string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, statusError(response.StatusCode)
	}
	return io.ReadAll(response.Body)
}
