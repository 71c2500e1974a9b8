package main

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// comparison is one row of the table. A zero limit is no limit.
type comparison struct {
	name          string
	work, against *job
	maxRatio      float64
	maxWall       time.Duration
	maxMiB        int
}

type figures struct {
	wall time.Duration
	mib  int
}

func (f figures) String() string { return fmt.Sprintf("%.3f s | %d MiB", f.wall.Seconds(), f.mib) }

func (c comparison) measure(runs int) (row string, met bool, err error) {
	jobs, against := []*job{c.work}, " | | | "
	if c.against != nil {
		if _, err := exec.LookPath(c.against.commands[0][0]); err == nil {
			jobs = append(jobs, c.against)
		} else {
			against = c.against.name + " (not found) | | | "
		}
	}
	measured, err := alternate(jobs, runs)
	if err != nil {
		return "", false, err
	}
	var targets []string
	met = true
	target := func(holds bool, text string) {
		if !holds {
			met, text = false, text+" **missed**"
		}
		targets = append(targets, text)
	}
	own := measured[0]
	if len(measured) > 1 {
		ratio := own.wall.Seconds() / measured[1].wall.Seconds()
		against = fmt.Sprintf("%s | %s | %.2f", c.against.name, measured[1], ratio)
		if c.maxRatio > 0 {
			target(ratio <= c.maxRatio, fmt.Sprint(c.maxRatio))
		}
	}
	if c.maxWall > 0 {
		target(own.wall <= c.maxWall, c.maxWall.String())
	}
	if c.maxMiB > 0 {
		target(own.mib <= c.maxMiB, fmt.Sprint(c.maxMiB, " MiB"))
	}
	return fmt.Sprintf("| %s | %s | %s | %s |", c.name, own, against, strings.Join(targets, ", ")), met, nil
}

// alternate takes turns between the jobs, so that a busy moment of the machine falls on both.
// Memory is sampled in a run of its own, because sampling takes time.
func alternate(jobs []*job, runs int) ([]figures, error) {
	measured, walls := make([]figures, len(jobs)), make([][]time.Duration, len(jobs))
	for run := range runs + 1 {
		for i, j := range jobs {
			got, err := j.run(run == 0)
			if err != nil {
				return nil, err
			}
			if run == 0 {
				measured[i].mib = got.mib
			} else {
				walls[i] = append(walls[i], got.wall)
			}
		}
	}
	for i := range jobs {
		slices.Sort(walls[i])
		measured[i].wall = walls[i][runs/2]
	}
	return measured, nil
}
