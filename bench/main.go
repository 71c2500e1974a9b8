// Command bench times seatrial beside the peers that are on the PATH, and prints a Markdown table.
// docs/performance.md has the method.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
)

func main() {
	var b bench
	flag.StringVar(&b.seatrial, "seatrial", "seatrial", "the `program` to measure")
	flag.StringVar(&b.shared, "shared", "", "the `directory` that holds bin/make-fleet and corpus/")
	flag.IntVar(&b.runs, "runs", 5, "timed runs of each row")
	only := flag.String("only", "", "measure only the workloads that match this `expression`")
	flag.Parse()
	if err := b.run(*only); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

type bench struct {
	seatrial, shared, scratch string
	runs                      int
}

func (b *bench) run(only string) error {
	wanted, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	if b.shared, err = filepath.Abs(b.shared); err != nil {
		return err
	}
	if b.scratch, err = os.MkdirTemp("", "seatrial-bench"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(b.scratch) }()

	fmt.Printf("%s/%s, %d cores, median of %d runs\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), b.runs)
	fmt.Println("| Work | Wall | Peak | Against | Wall | Peak | Ratio | Target |\n|---|--:|--:|---|--:|--:|--:|---|")
	var missed error
	for _, c := range b.comparisons() {
		if !wanted.MatchString(c.name) {
			continue
		}
		row, met, err := c.measure(b.runs)
		if err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		if fmt.Println(row); !met {
			missed = errors.New("a target was missed")
		}
	}
	return missed
}
