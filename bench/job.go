package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// job is commands that run one after another in a workload, with a home directory of their own.
type job struct {
	name     string
	workload func() (string, error)
	commands [][]string
	// warm keeps the cache from an earlier run.
	warm bool
	// edit is called in the workload before each run.
	edit func(dir string) error
	// done matches the output of a command that did the work.
	done *regexp.Regexp

	home string
}

func (j *job) run(sampleMemory bool) (figures, error) {
	dir, err := j.workload()
	if err != nil {
		return figures{}, err
	}
	if j.home == "" || !j.warm {
		if j.home, err = os.MkdirTemp(filepath.Dir(dir), "home"); err == nil && j.warm {
			_, err = j.execute(dir, false)
		}
	}
	if err == nil && j.edit != nil {
		err = j.edit(dir)
	}
	if err != nil {
		return figures{}, err
	}
	if !j.warm {
		defer func() { _ = os.RemoveAll(j.home) }()
	}
	return j.execute(dir, sampleMemory)
}

func (j *job) execute(dir string, sampleMemory bool) (got figures, _ error) {
	start := time.Now()
	for _, args := range j.commands {
		var output bytes.Buffer
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &output, &output
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + j.home, "TMPDIR=" + j.home}
		if err := cmd.Start(); err != nil {
			return got, err
		}
		ended := make(chan error, 1)
		go func() { ended <- cmd.Wait() }()
		for sampleMemory && len(ended) == 0 {
			got.mib = max(got.mib, treeKiB(strconv.Itoa(cmd.Process.Pid))>>10)
			time.Sleep(5 * time.Millisecond)
		}
		// Linters exit 1 for findings, so the output tells whether the work was done.
		if err := <-ended; !j.done.Match(output.Bytes()) {
			return got, errors.Join(fmt.Errorf("%s did not do the work:\n%.2000s", strings.Join(args, " "), &output), err)
		}
	}
	got.wall = time.Since(start)
	return got, nil
}
