package main

import (
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/seatrial-dev/seatrial/pkg/lint"
)

func repositoryFlags(cmd *cobra.Command, o *lint.Options) {
	flags := cmd.Flags()
	flags.StringVar(&o.Root, "root", "", "the repository's root `DIR` (default: the git repository around the working directory)")
	flags.StringVar(&o.Config, "config", "", "config `FILE` (default: .seatrial.yaml at the root)")
	flags.StringArrayVar(&o.Policies, "policy", nil, "`DIR` of your own rules; can be repeated")
}

func renderFlags(cmd *cobra.Command, o *lint.Options) {
	repositoryFlags(cmd, o)
	flags := cmd.Flags()
	flags.StringArrayVar(&o.Clusters, "cluster", nil, "only the cluster `NAME`, or with \"rest\" what is in none; can be repeated")
	flags.StringArrayVar(&o.ChartMirrors, "chart-mirror", nil, "`DIR` of NAME-VERSION.tgz charts, tried before the network; can be repeated")
	flags.StringArrayVar(&o.AllowedHosts, "allow-host", nil, "fetch only from `HOST`, such as ghcr.io or *.github.io; can be repeated")
	flags.BoolVar(&o.Offline, "offline", false, "open no connection")
	flags.BoolVar(&o.NoCache, "no-cache", false, "neither read nor write cached results")
	flags.StringVar(&o.CacheDir, "cache-dir", "", "cache `DIR` (default: $SEATRIAL_CACHE_DIR, else seatrial in the user's cache directory)")
	if isTerminal(os.Stderr) {
		o.Progress = os.Stderr
	}
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }
