package sandbox

import (
	"bufio"
	"bytes"
	"encoding/gob"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// These bound the bundles that one worker keeps between tasks. A loaded chart is several times its size.
const (
	maxHeldBytes = 2 << 20
	maxHeld      = 8
)

// process is a place for a worker, which is started when it is first needed and after it is lost.
type process struct {
	cmd       *exec.Cmd
	in        *bufio.Writer
	requests  *gob.Encoder
	responses *gob.Decoder
	stderr    bytes.Buffer
	// held lists the worker's bundles, the least recently used first.
	held []*Bundle
}

func (w *process) start() error {
	if w.cmd != nil {
		return nil
	}
	program, err := os.Executable()
	if err != nil {
		return err
	}
	*w = process{}
	cmd := exec.Command(program)
	// With no PATH and no credentials, nothing in a worker can start git or sign in.
	cmd.Env = []string{workerVariable + "=1", "GOMAXPROCS=1", "GOGC=off", "TZ=UTC"}
	cmd.Stderr = &w.stderr
	in, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	w.cmd, w.in = cmd, bufio.NewWriterSize(in, pipeBytes)
	w.requests, w.responses = gob.NewEncoder(w.in), gob.NewDecoder(out)
	return nil
}

func (w *process) exchange(req request, bundles []*Bundle) (res response, err error) {
	var contents [][]byte
	for _, bundle := range bundles {
		listing := listing{Digest: bundle.Digest}
		if i := slices.IndexFunc(w.held, func(held *Bundle) bool { return held.Digest == bundle.Digest }); i >= 0 {
			w.held = slices.Delete(w.held, i, i+1)
		} else {
			listing.Names = slices.Collect(maps.Keys(bundle.Files))
		}
		for _, name := range listing.Names {
			listing.Sizes, contents = append(listing.Sizes, len(bundle.Files[name])), append(contents, bundle.Files[name])
		}
		w.held, req.Bundles = append(w.held, bundle), append(req.Bundles, listing)
	}
	req.Forget = w.evict(len(bundles))
	if err := w.requests.Encode(req); err != nil {
		return res, err
	}
	for _, content := range contents {
		_, _ = w.in.Write(content) // Flush returns the error
	}
	if err = w.in.Flush(); err == nil {
		err = w.responses.Decode(&res)
	}
	return res, err
}

// evict drops the bundles that are past the bound, other than the newest few.
func (w *process) evict(keep int) (digests [][32]byte) {
	total := 0
	for _, bundle := range w.held {
		total += bundle.size
	}
	for ; len(w.held) > keep && (total > maxHeldBytes || len(w.held) > maxHeld); w.held = w.held[1:] {
		total, digests = total-w.held[0].size, append(digests, w.held[0].Digest)
	}
	return digests
}

func (w *process) kill() {
	if w.cmd != nil {
		_ = w.cmd.Process.Kill()
		_ = w.cmd.Wait()
		w.cmd = nil
	}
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
