// Package action holds the scripts behind action.yml. Its Go files are their tests, which run the real
// steps as GitHub's runner would, against git repositories and a release server that they set up.
package action
