package inventory

import (
	"bytes"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/seatrial-dev/seatrial/pkg/internal/discover"
	"github.com/seatrial-dev/seatrial/pkg/internal/kustomize"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/tree"
)

// unlisted finds the manifests beside each kustomization that is in use, and the declarations of
// units anywhere, that no unit reads.
func unlisted(x *discover.Index, clusters []*model.Cluster) (files []model.Unlisted, problems []model.Problem) {
	read, listings, applied := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, c := range clusters {
		for _, unit := range c.Units {
			for _, file := range unit.Files {
				read[file] = true
			}
			for _, listing := range unit.Listings {
				listings[listing] = true
			}
			if unit.Declaration != nil {
				read[unit.Declaration.Origin.File] = true
			}
			for _, o := range unit.Objects {
				applied[path.Dir(o.Origin.File)+"\x00"+o.Kind+"/"+o.Name] = true
			}
		}
	}
	var mentions [][]byte
	for _, listing := range x.Listings {
		text, _ := x.Repo.Text(listing)
		mentions = append(mentions, text)
	}
	add := func(name, listing string) {
		read[name] = true
		file := x.Kustomize.Manifests.Read(x.Repo, name, x.Kustomize.Whole)
		if text, _ := x.Repo.Text(name); listing == "" && !bytes.Contains(text, []byte("{{")) {
			problems = append(problems, file.Broken...)
		}
		if len(file.Entries) == 0 || listing == "" && len(x.Units(name)) == 0 {
			return
		}
		first := file.Entries[0].Object("")
		files = append(files, model.Unlisted{
			File: name, Listing: listing, Object: first.Kind + "/" + first.Name, Line: first.Origin.Line,
			Mentioned: isMentioned(x, mentions, name), Applied: applied[path.Dir(name)+"\x00"+first.Kind+"/"+first.Name],
		})
	}
	for _, listing := range slices.Sorted(maps.Keys(listings)) {
		for _, name := range x.Repo.List(path.Dir(listing)) {
			if tree.IsYAML(name) && !read[name] && x.Repo.IsFile(name) && !kustomize.IsListing(name) && !strings.HasPrefix(path.Base(name), ".") {
				add(name, listing)
			}
		}
	}
	for _, name := range x.Deployers {
		if !read[name] && !discover.IsSample(name) {
			add(name, "")
		}
	}
	return files, problems
}

// isMentioned reports whether a kustomization names the file: from its own directory, by its
// name; from elsewhere, with that of the directory.
func isMentioned(x *discover.Index, listings [][]byte, name string) bool {
	beside := regexp.MustCompile(`(^|[\s="'\[,#]|\./|#\s*-)` + regexp.QuoteMeta(path.Base(name)))
	withDir := []byte(path.Base(path.Dir(name)) + "/" + path.Base(name))
	reachesBack := regexp.MustCompile(`\.\./(\S*/)?` + regexp.QuoteMeta(string(withDir)))
	for i, text := range listings {
		dir := path.Dir(x.Listings[i])
		// Many directories have one name, so the way down from a listing above must be spelt out.
		below := tree.Within(name, dir) && dir != path.Dir(name) && bytes.Contains(text, []byte(tree.Rel(name, dir)))
		if below || dir == path.Dir(name) && beside.Match(text) || bytes.Contains(text, withDir) && reachesBack.Match(text) {
			return true
		}
	}
	return false
}
