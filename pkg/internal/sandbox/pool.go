package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/seatrial-dev/seatrial/pkg/internal/cache"
	"github.com/seatrial-dev/seatrial/pkg/internal/memo"
)

const maxWorkers = 8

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
	workers *roster
	results memo.Map[cache.Key, any]
	stopped atomic.Bool
}

// NewPool makes a pool that keeps results in store, under keys that include salt.
func NewPool(store *cache.Store, salt []byte) *Pool {
	return &Pool{store: store, salt: salt, workers: newRoster(min(runtime.GOMAXPROCS(0), maxWorkers))}
}

// StartAhead starts the first worker, so that it is ready when the first task is.
func (p *Pool) StartAhead() {
	worker := p.workers.take([32]byte{})
	defer p.workers.release(worker)
	_ = worker.start() // the first task tries again, and reports the error
}

// Close ends the workers.
func (p *Pool) Close() { p.workers.close() }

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
			if data, err = p.call(ctx, request{Task: t.name, Body: body}, bundles); err != nil {
				return res, err
			}
			p.store.Put(key, data)
		}
		err := decoder.Unmarshal(data, &res)
		return res, err
	})
	return shared.(Response), err
}

func (p *Pool) call(ctx context.Context, req request, bundles []*Bundle) ([]byte, error) {
	var first [32]byte
	if len(bundles) > 0 {
		first = bundles[0].Digest
	}
	worker := p.workers.take(first)
	defer p.workers.release(worker)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err := worker.start(); err != nil {
		p.stopped.Store(true)
		return nil, fmt.Errorf("cannot start a worker process: %w", err)
	}
	// The worker stops itself at the limit; this is for one that is too far gone to.
	limited, cancel := context.WithTimeout(ctx, MaxTime+3*time.Second)
	defer cancel()
	running := worker.cmd.Process
	spare := context.AfterFunc(limited, func() { _ = running.Kill() })
	res, err := worker.exchange(req, bundles)
	if !spare() || err != nil {
		p.stopped.Store(true)
		worker.kill()
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, worker.cause(limited.Err() != nil)
	}
	if res.Error != "" {
		return nil, errors.New(res.Error)
	}
	return res.Body, nil
}
