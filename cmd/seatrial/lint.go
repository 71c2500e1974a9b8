package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/fatih/color"
	"github.com/spf13/cobra"

	"github.com/seatrial-dev/seatrial/pkg/lint"
	"github.com/seatrial-dev/seatrial/pkg/report"
)

type lintFlags struct {
	lint.Options
	format, failOn  string
	outputs         []string
	strict, verbose bool
}

func lintCommand() *cobra.Command {
	var f lintFlags
	cmd := &cobra.Command{
		Use:   "lint [PATH...]",
		Short: "Report what would break on a fresh cluster",
		Long: "Report what would break on a fresh cluster. A PATH narrows the report; the whole repository still informs it.\n\n" +
			"Exits 0 with nothing at or above --fail-on, 1 with findings, and 2 if the run itself failed.",
		Example: "  seatrial lint\n  seatrial lint --base origin/main\n  seatrial lint --output sarif=seatrial.sarif",
		RunE: func(cmd *cobra.Command, paths []string) error {
			f.Paths = paths
			return f.run(cmd)
		},
	}
	renderFlags(cmd, &f.Options)
	flags := cmd.Flags()
	flags.StringVar(&f.format, "format", "text", "`FORMAT` of the report: "+strings.Join(report.Formats(), ", "))
	flags.StringArrayVarP(&f.outputs, "output", "o", nil, "write the report to `FILE`; FORMAT=FILE writes a further one, and can be repeated")
	flags.StringVar(&f.failOn, "fail-on", "warning", "least `SEVERITY` that fails the run: error, warning, note or never")
	flags.StringVar(&f.Base, "base", "", "report only what is new since the merge base with `REF`")
	flags.StringVar(&f.Baseline, "baseline", "", "`FILE` of accepted findings (default: .seatrial-baseline.json at the root)")
	flags.BoolVar(&f.strict, "strict", false, "fail if a unit is not fully rendered")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "also show notes, and every unit that is not fully rendered")
	return cmd
}

// destination is a report to write; with no file, to standard output.
type destination struct{ format, file string }

func (f *lintFlags) destinations() ([]destination, error) {
	all := []destination{{format: f.format}}
	for _, output := range f.outputs {
		format, file, named := strings.Cut(output, "=")
		switch {
		case named && !strings.ContainsAny(format, `./\`):
			all = append(all, destination{format, file})
		case all[0].file != "":
			return nil, fmt.Errorf("--output is given twice without a format; write FORMAT=%s", output)
		default:
			all[0].file = output
		}
	}
	// --format takes FORMAT=FILE too.
	if format, file, named := strings.Cut(f.format, "="); named {
		all[0] = destination{format, file}
	}
	for _, d := range all {
		if !slices.Contains(report.Formats(), d.format) {
			return nil, fmt.Errorf("unknown format %q for --format or --output; use one of %s", d.format, strings.Join(report.Formats(), ", "))
		}
	}
	return all, nil
}

func (f *lintFlags) run(cmd *cobra.Command) error {
	if !slices.Contains([]string{"error", "warning", "note", "never"}, f.failOn) {
		return fmt.Errorf("--fail-on %q: use error, warning, note or never", f.failOn)
	}
	destinations, err := f.destinations()
	if err != nil {
		return err
	}
	r, err := lint.Run(cmd.Context(), f.Options)
	if err != nil {
		return err
	}
	r.Version = currentVersion()
	for _, d := range destinations {
		if err := f.write(r, d); err != nil {
			return err
		}
	}
	if len(r.Units)+len(r.Findings) == 0 && len(f.Paths) == 0 && len(f.Clusters) == 0 {
		fmt.Fprintln(os.Stderr, "seatrial: found no chart, and no Flux or Argo CD entry point; name them under clusters in .seatrial.yaml")
	}
	failing := f.failOn != "never" && slices.ContainsFunc(r.Findings, func(found report.Finding) bool { return found.Severity.AtLeast(report.Severity(f.failOn)) })
	if f.strict && slices.ContainsFunc(r.Units, func(unit report.Unit) bool { return unit.Status != report.Rendered }) {
		fmt.Fprintln(os.Stderr, "seatrial: --strict is set, and not every unit was fully rendered")
		failing = true
	}
	if failing {
		return errFindings
	}
	return nil
}

func (f *lintFlags) write(r *report.Report, d destination) error {
	options := report.Options{Verbose: f.verbose || f.failOn == "note"}
	if d.file == "" || d.file == "-" {
		options.Color = !color.NoColor
		return r.Write(color.Output, d.format, options)
	}
	return r.WriteFile(d.file, d.format, options)
}

func baselineCommand() *cobra.Command {
	var o lint.Options
	cmd := &cobra.Command{
		Use: "baseline", Short: "Accept today's errors and warnings, so that lint reports only new ones", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			file, err := lint.WriteBaseline(cmd.Context(), o)
			return show(cmd, fmt.Appendln(nil, "wrote", printable(file)), err)
		},
	}
	renderFlags(cmd, &o)
	cmd.Flags().StringVar(&o.Baseline, "baseline", "", "`FILE` to write (default: .seatrial-baseline.json at the root)")
	return cmd
}
