package fetch

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// detach takes away the console, on which ssh would prompt.
func detach(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}
