//go:build unix

package fetch

import (
	"os/exec"
	"syscall"
)

// detach takes away the terminal, on which ssh would prompt, and lets cancellation reach git's children.
func detach(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
}
