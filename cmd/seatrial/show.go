package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/seatrial-dev/seatrial/pkg/lint"
)

func graphCommand() *cobra.Command {
	var o lint.Options
	var format string
	cmd := &cobra.Command{
		Use: "graph", Short: "Show the order in which each cluster comes up", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			graph, err := lint.Graph(cmd.Context(), o, format)
			if err == nil && len(graph) == 0 {
				cmd.PrintErrln("no cluster was found; a chart that nothing deploys has no order")
			}
			return show(cmd, graph, err)
		},
	}
	renderFlags(cmd, &o)
	cmd.Flags().StringVar(&format, "format", "text", "`FORMAT`: text (install waves), mermaid, dot or json")
	return cmd
}

func renderCommand() *cobra.Command {
	var o lint.Options
	cmd := &cobra.Command{
		Use: "render [UNIT...]", Short: "Print what would be applied, with Secret values masked",
		Example: "  seatrial render --cluster production\n  seatrial render HelmRelease/flux-system/podinfo",
		RunE: func(cmd *cobra.Command, units []string) error {
			objects, err := lint.Render(cmd.Context(), o, units...)
			return show(cmd, objects, err)
		},
	}
	renderFlags(cmd, &o)
	return cmd
}

func initCommand() *cobra.Command {
	var o lint.Options
	cmd := &cobra.Command{
		Use: "init", Short: "Write a .seatrial.yaml from what is found, with a JSON Schema for editors", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			files, err := lint.Init(cmd.Context(), o)
			var text []byte
			for _, file := range files {
				text = fmt.Appendln(text, "wrote", file)
			}
			return show(cmd, text, err)
		},
	}
	cmd.Flags().StringVar(&o.Root, "root", "", "the repository's root `DIR`")
	return cmd
}

// show prints a command's output, unless it failed.
func show(cmd *cobra.Command, output []byte, err error) error {
	if err == nil {
		_, err = cmd.OutOrStdout().Write(output)
	}
	return err
}
