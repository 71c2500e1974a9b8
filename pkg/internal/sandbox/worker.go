// Package sandbox runs untrusted work (templates, kustomize builds, user rules) in copies of this
// program, because a goroutine that loops or allocates without end cannot be stopped and a process
// can. Work is a pure function of its request and files, so results are also cached here.
package sandbox

import (
	"bufio"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"

	"github.com/fxamacker/cbor/v2"
)

// What one piece of work may use.
const (
	MaxTime     = 15 * time.Second
	MaxMemory   = 768 << 20
	MaxResponse = 128 << 20
)

const (
	workerVariable = "SEATRIAL_WORKER"
	limitExitCode  = 3
	ballastBytes   = 48 << 20
	// A stack that overflows kills the worker before it can say at what, and grows by doubling.
	maxStack = 256 << 20
)

// Task is a function that workers can run.
type Task[Request, Response any] struct{ name string }

var tasks = map[string]func([]byte, []*Bundle) (any, error){}

// Define registers a task. Call it from a package-level declaration, so that workers know it too.
func Define[Request, Response any](name string, run func(Request, []*Bundle) (Response, error)) Task[Request, Response] {
	tasks[name] = func(body []byte, bundles []*Bundle) (any, error) {
		var req Request
		if err := json.Unmarshal(body, &req); err != nil {
			return nil, err
		}
		return run(req, bundles)
	}
	return Task[Request, Response]{name}
}

var (
	doing    atomic.Pointer[string]
	deadline atomic.Pointer[time.Time]
	ballast  [ballastBytes >> 20][]byte
)

// Doing names what the worker is at, for the error if it has to be stopped.
func Doing(what string) { doing.Store(&what) }

// ServeIfWorker never returns in a process that a Pool started. Call it once all tasks are defined.
func ServeIfWorker() {
	if os.Getenv(workerVariable) == "" {
		return
	}
	log.SetOutput(io.Discard) // Helm logs values
	http.DefaultTransport = noNetwork{}
	out := bufio.NewWriter(os.Stdout)
	os.Stdout = os.Stderr
	// The collector lets garbage grow by a share of the heap. Ballast takes no memory, and keeps a
	// small heap from being collected all the time. In one piece, the runtime sometimes commits it.
	for i := range ballast {
		ballast[i] = make([]byte, 1<<20)
	}
	debug.SetGCPercent(30) // a worker starts with the collector off
	debug.SetMemoryLimit(MaxMemory / 2)
	go enforceLimits()

	in := bufio.NewReaderSize(os.Stdin, pipeBytes)
	requests, responses := gob.NewDecoder(in), gob.NewEncoder(out)
	held := map[[32]byte]*Bundle{}
	for {
		var req request
		if requests.Decode(&req) != nil {
			os.Exit(0)
		}
		bundles, err := req.receive(in, held)
		if err != nil || responses.Encode(serve(req, bundles)) != nil || out.Flush() != nil {
			os.Exit(0)
		}
	}
}

func serve(req request, bundles []*Bundle) (res response) {
	Doing("")
	deadline.Store(new(time.Now().Add(MaxTime)))
	defer func() {
		deadline.Store(nil)
		if cause := recover(); cause != nil {
			res = response{Error: fmt.Sprintf("a library crashed: %v", cause)}
		}
	}()
	result, err := tasks[req.Task](req.Body, bundles)
	if err == nil {
		res.Body, err = cbor.Marshal(result)
	}
	if len(res.Body) > MaxResponse {
		err = fmt.Errorf("its output is larger than the limit of %d MiB", MaxResponse>>20)
	}
	if err != nil {
		return response{Error: err.Error()}
	}
	return res
}

func enforceLimits() {
	used := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	for now := range time.Tick(20 * time.Millisecond) {
		metrics.Read(used)
		var limit string
		switch end := deadline.Load(); {
		case end == nil:
			continue
		case used[0].Value.Uint64()+used[1].Value.Uint64() > MaxMemory+ballastBytes || used[1].Value.Uint64() > maxStack:
			limit = tooMuchMemory
		case now.After(*end):
			limit = tooMuchTime
		default:
			continue
		}
		fmt.Fprintf(os.Stderr, "\n%s\x00%s", *doing.Load(), limit)
		os.Exit(limitExitCode)
	}
}

var (
	tooMuchMemory = fmt.Sprintf("it needs more than the limit of %d MiB of memory", MaxMemory>>20)
	tooMuchTime   = fmt.Sprintf("it runs longer than the limit of %s", MaxTime)
)

type noNetwork struct{}

func (noNetwork) RoundTrip(*http.Request) (*http.Response, error) {
	return nil, errors.New("no network access")
}
