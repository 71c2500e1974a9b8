// Package lint predicts what would break when a Helm, Flux or Argo CD repository is applied to an
// empty cluster.
//
// Templates and user rules are untrusted, so they run in copies of the calling program, which this
// package starts and, from its init function, takes over.
package lint

import (
	"context"
	"io"

	"github.com/seatrial-dev/seatrial/pkg/internal/analysis"
	"github.com/seatrial-dev/seatrial/pkg/internal/sandbox"
	"github.com/seatrial-dev/seatrial/pkg/report"
)

func init() { sandbox.ServeIfWorker() }

// Options say what to lint. The zero value lints the repository around the working directory.
// Relative paths start at the working directory.
type Options struct {
	// Root is the repository's root, in place of the one that is found.
	Root string
	// Paths narrow the report; the whole repository still informs it.
	Paths []string
	// Config is the config file, in place of .seatrial.yaml at the root.
	Config string
	// Clusters, if any, are the only ones to lint.
	Clusters []string
	// Base is a git revision. Only what is new since the merge base with it is reported.
	Base string
	// Baseline is a file of accepted findings, in place of the one that the config names.
	Baseline string
	// Policies are directories of user rules, beside those in the config.
	Policies []string
	// ChartMirrors are directories of NAME-VERSION.tgz files, tried before the network.
	ChartMirrors []string
	// AllowedHosts, if any, are the only hosts to fetch from, whatever the config says.
	AllowedHosts []string
	// Offline opens no connection.
	Offline bool
	// NoCache neither reads nor writes cached results. Downloads are still kept.
	NoCache bool
	// CacheDir is the cache, in place of the one in the user's cache directory.
	CacheDir string
	// Progress, if set, gets a line for each download.
	Progress io.Writer
}

// Run lints a repository. A fault in the repository is a finding; an error means that the run
// itself failed, because of the options, the config or a user rule that does not compile.
func Run(ctx context.Context, o Options) (*report.Report, error) {
	return with(ctx, o, func(s *analysis.Session) (*report.Report, error) { return s.Lint(ctx) })
}

// WriteBaseline accepts every error and warning found now, in the file that Run would read, and returns its name.
func WriteBaseline(ctx context.Context, o Options) (string, error) {
	return with(ctx, o, func(s *analysis.Session) (string, error) { return s.WriteBaseline(ctx) })
}

func with[T any](ctx context.Context, o Options, do func(*analysis.Session) (T, error)) (result T, err error) {
	s, err := analysis.Open(ctx, analysis.Options(o))
	if err != nil {
		return result, err
	}
	defer s.Close()
	return do(s)
}
