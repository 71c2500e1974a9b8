package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/agnivade/levenshtein"
	"github.com/spf13/cobra"

	"github.com/seatrial-dev/seatrial/pkg/lint"
	"github.com/seatrial-dev/seatrial/pkg/report"
)

func rulesCommand() *cobra.Command {
	var o lint.Options
	var format string
	cmd := &cobra.Command{
		Use: "rules", Short: "List the rules", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			rules, err := lint.Rules(cmd.Context(), o)
			var out bytes.Buffer
			switch format {
			case "json":
				encoder := json.NewEncoder(&out)
				encoder.SetIndent("", "  ")
				err = errors.Join(err, encoder.Encode(rules))
			case "text":
				table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
				for _, rule := range rules {
					_, _ = fmt.Fprintln(table, printable(strings.Join([]string{rule.Family, rule.ID, string(rule.Severity), rule.Title}, "\t")))
				}
				err = errors.Join(err, table.Flush())
			default:
				err = fmt.Errorf("unknown format %q; use text or json", format)
			}
			return show(cmd, out.Bytes(), err)
		},
	}
	repositoryFlags(cmd, &o)
	cmd.Flags().StringVar(&format, "format", "text", "`FORMAT`: text or json")
	return cmd
}

func explainCommand() *cobra.Command {
	var o lint.Options
	cmd := &cobra.Command{
		Use: "explain RULE", Short: "Show a rule's page", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			rules, err := lint.Rules(cmd.Context(), o)
			if err != nil {
				return err
			}
			if i := slices.IndexFunc(rules, func(rule report.Rule) bool { return rule.ID == args[0] }); i >= 0 {
				return show(cmd, []byte(printable(strings.ReplaceAll(rules[i].Help, "\r\n", "\n"))), nil)
			}
			nearest := slices.MinFunc(rules, func(a, b report.Rule) int {
				return levenshtein.ComputeDistance(a.ID, args[0]) - levenshtein.ComputeDistance(b.ID, args[0])
			})
			return fmt.Errorf("there is no rule named %q; the nearest is %q, and seatrial rules lists all", args[0], nearest.ID)
		},
	}
	repositoryFlags(cmd, &o)
	return cmd
}

func testCommand() *cobra.Command {
	var o lint.Options
	cmd := &cobra.Command{
		Use: "test [DIR...]", Short: "Run the Rego tests of your own rules",
		RunE: func(cmd *cobra.Command, dirs []string) error {
			o.Policies, o.NoCache = append(o.Policies, dirs...), true
			results, err := lint.Test(cmd.Context(), o)
			if err == nil && len(results) == 0 {
				err = errors.New("no test_ rule was found; name a directory of rules, or list it under policies in the config")
			}
			var out []byte
			failed := 0
			for _, result := range results {
				if !result.Passed {
					failed++
					out = fmt.Appendln(out, printable(strings.TrimSpace(fmt.Sprintf("FAIL %s:%d: %s %s", result.File, result.Line, result.Name, result.Error))))
				}
			}
			if err = show(cmd, fmt.Appendf(out, "%d passed, %d failed\n", len(results)-failed, failed), err); err == nil && failed > 0 {
				return errFindings
			}
			return err
		},
	}
	repositoryFlags(cmd, &o)
	return cmd
}
