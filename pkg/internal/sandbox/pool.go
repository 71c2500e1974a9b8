package sandbox

import (
	"bytes"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/seatrial-dev/seatrial/pkg/internal/cache"
	"github.com/seatrial-dev/seatrial/pkg/internal/memo"
)

const (
	maxWorkers = 8
	// maxHeld bounds the bundles that one worker keeps between tasks.
	maxHeld = 16 << 20
)

// Stopped is the error for work whose worker had to be stopped, or crashed.
type Stopped struct {
	// Doing is what the task last passed to Doing.
	Doing  string
	Reason string
}

func (s *Stopped) Error() string { return s.Reason }

// Pool hands work to workers, which it starts as they are needed.
type Pool struct {
	store   *cache.Store
	salt    []byte
	slots   chan struct{}
	mu      sync.Mutex
	idle    []*process
	results memo.Map[cache.Key, any]
	stopped atomic.Bool
}

// NewPool makes a pool that keeps results in store, under keys that include salt.
func NewPool(store *cache.Store, salt []byte) *Pool {
	return &Pool{store: store, salt: salt, slots: make(chan struct{}, min(runtime.GOMAXPROCS(0), maxWorkers))}
}

// Close ends the workers.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, worker := range p.idle {
		worker.kill()
	}
	p.idle = nil
}

// AnyStopped reports whether a worker was lost, which need not happen again.
func (p *Pool) AnyStopped() bool { return p.stopped.Load() }

// Run returns the task's response. Equal calls share one response, which must not be changed.
func (t Task[Request, Response]) Run(ctx context.Context, p *Pool, req Request, bundles ...*Bundle) (Response, error) {
	var res Response
	body, err := json.Marshal(req)
	if err != nil {
		return res, err
	}
	parts := [][]byte{p.salt, []byte(t.name), body}
	for _, bundle := range bundles {
		parts = append(parts, bundle.Digest[:])
	}
	key := cache.KeyOf(parts...)
	shared, err := p.results.Get(key, func() (any, error) {
		data, cached := p.store.Get(key)
		if !cached {
			if data, err = p.call(ctx, request{Task: t.name, Body: body, Bundles: bundles}); err != nil {
				return res, err
			}
			p.store.Put(key, data)
		}
		err := json.Unmarshal(data, &res)
		return res, err
	})
	return shared.(Response), err
}

func (p *Pool) call(ctx context.Context, req request) ([]byte, error) {
	select {
	case p.slots <- struct{}{}:
		defer func() { <-p.slots }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	worker, err := p.take()
	if err != nil {
		p.stopped.Store(true)
		return nil, fmt.Errorf("cannot start a worker process: %w", err)
	}
	// The worker stops itself at the limit; this is for one that is too far gone to.
	limited, cancel := context.WithTimeout(ctx, MaxTime+3*time.Second)
	defer cancel()
	spare := context.AfterFunc(limited, func() { _ = worker.cmd.Process.Kill() })
	res, err := worker.exchange(req)
	if !spare() || err != nil {
		p.stopped.Store(true)
		worker.kill()
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, worker.cause(limited.Err() != nil)
	}
	p.mu.Lock()
	p.idle = append(p.idle, worker)
	p.mu.Unlock()
	if res.Error != "" {
		return nil, errors.New(res.Error)
	}
	return res.Body, nil
}

func (p *Pool) take() (*process, error) {
	p.mu.Lock()
	if last := len(p.idle) - 1; last >= 0 {
		defer p.mu.Unlock()
		worker := p.idle[last]
		p.idle = p.idle[:last]
		return worker, nil
	}
	p.mu.Unlock()
	return start()
}

type process struct {
	cmd       *exec.Cmd
	requests  *gob.Encoder
	responses *gob.Decoder
	stderr    bytes.Buffer
	held      map[[32]byte]bool
	heldBytes int
}

func start() (*process, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	worker := &process{cmd: exec.Command(program), held: map[[32]byte]bool{}}
	// With no PATH and no credentials, nothing in a worker can start git or sign in.
	worker.cmd.Env = []string{workerVariable + "=1", "GOMAXPROCS=2", "TZ=UTC"}
	worker.cmd.Stderr = &worker.stderr
	var in io.Writer
	var out io.Reader
	if in, err = worker.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if out, err = worker.cmd.StdoutPipe(); err != nil {
		return nil, err
	}
	worker.requests, worker.responses = gob.NewEncoder(in), gob.NewDecoder(out)
	return worker, worker.cmd.Start()
}

func (w *process) exchange(req request) (res response, err error) {
	if req.Forget = w.heldBytes > maxHeld; req.Forget {
		clear(w.held)
		w.heldBytes = 0
	}
	bundles := req.Bundles
	req.Bundles = nil
	for _, bundle := range bundles {
		if w.held[bundle.Digest] {
			bundle = &Bundle{Digest: bundle.Digest}
		}
		w.held[bundle.Digest] = true
		w.heldBytes += bundle.size
		req.Bundles = append(req.Bundles, bundle)
	}
	if err = w.requests.Encode(req); err == nil {
		err = w.responses.Decode(&res)
	}
	return res, err
}

func (w *process) kill() {
	_ = w.cmd.Process.Kill()
	_ = w.cmd.Wait()
}

func (w *process) cause(timedOut bool) *Stopped {
	log := w.stderr.String()
	if doing, reason, ok := strings.Cut(log[strings.LastIndex(log, "\n")+1:], "\x00"); ok {
		return &Stopped{Doing: doing, Reason: reason}
	}
	switch {
	case timedOut:
		return &Stopped{Reason: tooMuchTime}
	case strings.Contains(log, "out of memory") || strings.Contains(log, "stack overflow"):
		return &Stopped{Reason: tooMuchMemory}
	}
	return &Stopped{Reason: "the worker process crashed"}
}
