package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
)

var (
	proportionalSize = regexp.MustCompile(`(?m)^Pss: +(\d+) kB`)
	parent           = regexp.MustCompile(`\) \w (\d+) `)
)

// treeKiB adds up the memory of a process and its children, counting shared pages once. It needs Linux.
func treeKiB(pid string) (total int) {
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, dir := range processes {
		if filepath.Base(dir) == pid || field(dir+"/stat", parent) == pid {
			size, _ := strconv.Atoi(field(dir+"/smaps_rollup", proportionalSize))
			total += size
		}
	}
	return total
}

func field(file string, pattern *regexp.Regexp) string {
	text, _ := os.ReadFile(file) // the process may have ended
	if match := pattern.FindSubmatch(text); match != nil {
		return string(match[1])
	}
	return ""
}
