package fetch

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
)

// File returns what an http or https URL serves. It is sent no credentials but those in the URL.
func (c *Client) File(ctx context.Context, address string) ([]byte, error) {
	r := request{label: "file " + Redact(address), source: "file " + address, sought: "the cache"}
	data, err := c.get(ctx, r, func(ctx context.Context) (resolution, error) {
		client := c.network.client(func(request *http.Request) (*http.Response, error) {
			return c.network.send(c.network.transport, request)
		})
		data, err := read(ctx, client, address)
		sum := sha256.Sum256(data)
		return resolution{id: hex.EncodeToString(sum[:]), download: func(context.Context) ([]byte, error) { return data, nil }}, err
	})
	return data, publish(ctx, err)
}
