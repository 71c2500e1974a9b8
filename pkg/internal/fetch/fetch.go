// Package fetch gets what a repository refers to but does not hold. A reference to a chart, an OCI artifact
// or a git revision goes in; its bytes come out, from a mirror, the cache or the network, in that order.
//
// Every error is one line, the same on each run, without credentials or local paths: it can stand in a
// report as the reason why a unit was skipped. Returned bytes are shared between callers and must not be changed.
package fetch

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"oras.land/oras-go/v2/registry/remote/auth"

	"github.com/seatrial-dev/seatrial/pkg/internal/cache"
)

// resolutionTTL is how long a range, tag or branch is taken to point where it last did.
const resolutionTTL = 10 * time.Minute

// Options configure a Client. The zero value fetches from any host and caches nothing.
type Options struct {
	Store *cache.Store
	// Mirrors are directories of NAME-VERSION.tgz files.
	Mirrors []string
	// Offline opens no connection, and accepts cached resolutions of any age.
	Offline bool
	// AllowedHosts holds "example.com", "example.com:8443" or "*.example.com". Empty allows any host.
	AllowedHosts []string
	// Progress, if set, gets a line for each download.
	Progress io.Writer
}

// A Client serves one run: it remembers every answer, failures included. It is safe for concurrent use.
type Client struct {
	options  Options
	network  *network
	progress *log.Logger
	now      func() time.Time

	mirrors      func() ([]mirrored, error)
	repositories func() (helmRepositories, error)
	registries   func() *auth.Client

	used atomic.Bool

	answers   memo[request, []byte]
	contents  memo[cache.Key, []byte]
	trees     memo[request, map[string][]byte]
	indexes   memo[string, *index]
	tags      memo[string, []string]
	manifests memo[string, manifest]
	remotes   memo[string, advertisement]
}

// New returns a Client. It reads nothing until it is asked for something.
func New(options Options) *Client {
	c := &Client{options: options, network: newNetwork(options.AllowedHosts), now: time.Now}
	if options.Progress != nil {
		c.progress = log.New(options.Progress, "", 0)
	}
	c.mirrors = sync.OnceValues(func() ([]mirrored, error) { return listMirrors(options.Mirrors) })
	c.repositories = sync.OnceValues(loadHelmRepositories)
	c.registries = sync.OnceValue(c.network.registryClient)
	return c
}

// Used reports whether the Client has been asked for anything.
func (c *Client) Used() bool { return c.used.Load() }

// A request names something to fetch, whatever the protocol.
type request struct {
	label  string // for messages
	source string // everything but ref that decides the content
	ref    string
	fixed  bool   // ref always means the same content
	sought string // where an offline run looks
}

// A resolution is where a ref points now: an id that fixes the content, and the way to get it.
type resolution struct {
	id       string
	download func(context.Context) ([]byte, error)
}

type resolver func(context.Context) (resolution, error)

// lastSeen is a resolution as the cache keeps it.
type lastSeen struct {
	ID string
	At time.Time
}

func (r request) refKey() cache.Key {
	return cache.KeyOf([]byte("fetch/ref"), []byte(r.source), []byte(r.ref))
}

func (r request) contentKey(id string) cache.Key {
	return cache.KeyOf([]byte("fetch/content"), []byte(r.source), []byte(id))
}

// get answers from the cache if it may, and otherwise from the network.
func (c *Client) get(ctx context.Context, r request, resolve resolver) ([]byte, error) {
	c.used.Store(true)
	return c.answers.do(ctx, r, func() ([]byte, error) {
		if data, ok := c.cached(r); ok {
			return data, nil
		}
		if c.options.Offline {
			return nil, fmt.Errorf("%s is not in %s, and --offline is set", r.label, r.sought)
		}
		data, err := c.download(ctx, r, resolve)
		return data, explain(r.label, err)
	})
}

func (c *Client) cached(r request) ([]byte, bool) {
	store := c.options.Store
	if r.fixed {
		if data, ok := store.Get(r.contentKey(r.ref)); ok {
			return data, true
		}
	}
	var seen lastSeen
	if record, ok := store.Get(r.refKey()); !ok || json.Unmarshal(record, &seen) != nil {
		return nil, false
	}
	if !r.fixed && !c.options.Offline && c.now().Sub(seen.At).Abs() > resolutionTTL {
		return nil, false
	}
	return store.Get(r.contentKey(seen.ID))
}

func (c *Client) download(ctx context.Context, r request, resolve resolver) ([]byte, error) {
	if c.progress != nil {
		c.progress.Println("fetching", oneLine(r.label))
	}
	found, err := resolve(ctx)
	if err != nil {
		return nil, err
	}
	store, key := c.options.Store, r.contentKey(found.id)
	data, err := c.contents.do(ctx, key, func() ([]byte, error) {
		if data, ok := store.Get(key); ok {
			return data, nil
		}
		data, err := found.download(ctx)
		if err == nil {
			store.Put(key, data)
		}
		return data, err
	})
	if err != nil {
		return nil, err
	}
	if found.id != r.ref {
		record, _ := json.Marshal(lastSeen{ID: found.id, At: c.now()})
		store.Put(r.refKey(), record)
	}
	return data, nil
}

// getFiles is get for content that decodes to a tree of files.
func (c *Client) getFiles(ctx context.Context, r request, resolve resolver, decode func([]byte) (map[string][]byte, error)) (map[string][]byte, error) {
	files, err := c.trees.do(ctx, r, func() (map[string][]byte, error) {
		data, err := c.get(ctx, r, resolve)
		if err != nil {
			return nil, err
		}
		files, err := decode(data)
		return files, explain(r.label, err)
	})
	return maps.Clone(files), publish(ctx, err)
}
