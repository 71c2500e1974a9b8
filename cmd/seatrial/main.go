// Command seatrial lints Helm, Flux and Argo CD repositories.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	"unicode"

	"github.com/spf13/cobra"
)

// version is set by the release build.
var version string

// errFindings ends a run that worked and found something.
var errFindings = errors.New("findings")

var ballast [80][]byte

func main() { os.Exit(run()) }

func run() int {
	// Little of the heap is garbage. Ballast takes no memory, and spares the collections of a small heap.
	// It is in pieces because the runtime clears, and so commits, all of an allocation that overlaps a used page.
	debug.SetGCPercent(-1)
	for i := range ballast {
		ballast[i] = make([]byte, 1<<20)
	}
	debug.SetGCPercent(50)

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	switch err := rootCommand().ExecuteContext(ctx); {
	case err == nil:
		return 0
	case errors.Is(err, errFindings):
		return 1
	case ctx.Err() != nil:
		fmt.Fprintln(os.Stderr, "seatrial: interrupted")
		return 130
	default:
		for line := range strings.SplitSeq(err.Error(), "\n") {
			fmt.Fprintln(os.Stderr, "seatrial:", printable(line))
		}
		return 2
	}
}

// printable keeps text from the repository from steering the terminal, or a GitHub log.
func printable(text string) string {
	return strings.ReplaceAll(strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) || r == '\n' || r == '\t' {
			return r
		}
		return unicode.ReplacementChar
	}, text), "##[", "## [")
}

func currentVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" && info.Main.Version != "(devel)" && info.Main.Version != "" {
		return info.Main.Version
	}
	if version == "" {
		return "dev"
	}
	return version
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "seatrial",
		Short: "Predict what would break when a Helm, Flux or Argo CD repository meets an empty cluster",
		Long: "seatrial renders a repository's charts and kustomizations, works out their order, and reports\n" +
			"what would fail, race or silently go missing on a fresh cluster. Start with: seatrial lint",
		SilenceUsage: true, SilenceErrors: true,
	}
	cobra.AddTemplateFunc("plainSwitches", strings.NewReplacer("[=true|false]", strings.Repeat(" ", len("[=true|false]"))).Replace)
	root.SetUsageTemplate(strings.ReplaceAll(root.UsageTemplate(), "FlagUsages", "FlagUsages | plainSwitches"))
	root.AddCommand(lintCommand(), baselineCommand(), graphCommand(), renderCommand(), rulesCommand(), explainCommand(), initCommand(), testCommand())
	root.AddCommand(&cobra.Command{
		Use: "version", Short: "Print the version", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "seatrial", currentVersion())
			return err
		},
	})
	return root
}
