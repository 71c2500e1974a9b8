// Package render runs Helm's engine in a worker. A chart's files and a Request go in; the objects
// come out, with what the templates lacked, asked for and left unread.
package render

import (
	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/sandbox"
)

// Render and Trace each take one bundle: a chart with its dependencies unpacked under charts/.
var (
	Render = sandbox.Define("render", render)
	Trace  = sandbox.Define("trace", trace)
)

// Request is what Helm would be given.
type Request struct {
	Name, Namespace string
	Values          document.Map
	// Defaults, if not nil, replaces the chart's values.yaml.
	Defaults    document.Map
	KubeVersion string
	// APIs are served beside the built-in ones and those in crds/; Withheld are not served.
	APIs, Withheld []string
	Lookups        []map[string]any
	SkipCRDs       bool
	// Whole keeps the schemas in CRDs; MeasureCRDs gives the sizes of large ones.
	Whole, MeasureCRDs bool
	// ValuesOf names the charts whose final values are wanted.
	ValuesOf []string
}

// Result is the outcome of a render. Each File is a path in the bundle.
type Result struct {
	Outputs  []Output
	Failures []Failure
	Charts   []model.ChartUse
	// Asked lists the APIs that templates asked for in vain; FromCRDs, those that crds/ supplied.
	Asked, FromCRDs []string
	// Unset has the file and line of each print in its Place.
	Unset    []model.Unset
	Unread   []model.Unread
	Rejected []model.Violation
}

// Output is what one template, or one file in crds/, gave.
type Output struct {
	Template, File string
	FromCRDs       bool
	// Values leads to the values of its chart, and Tolerations to its workload's tolerations.
	Values, Tolerations document.Path
	// Checksum is that of a template's output, by which a traced render is checked.
	Checksum  uint32
	Documents []Document
}

// Document is one object of an output.
type Document struct {
	Manifest *document.Manifest
	Line     int
	Bytes    int `json:",omitempty"`
	// Renamed and Varies tell how a hook differs in the next revision.
	Renamed, Varies bool `json:",omitempty"`
}

// Failure is a template that gave no objects, or a document of one.
type Failure struct {
	// Kind is model.Syntax, model.Template or model.Build.
	Kind, Message string
	// Template is empty when the chart as a whole is at fault.
	Template string
	// Stack lists the places that were being rendered, outermost first.
	Stack []model.Place
	// OutputLine is set when the template ran, and its output is at fault.
	OutputLine int
	// LookedUp is set when it called lookup and found nothing; Asked, when it asked in vain for an API.
	LookedUp, Asked bool
}

// TraceRequest asks where the lines of some templates' output come from.
type TraceRequest struct {
	Request
	// Checksums names the templates, with the checksums of their judged output.
	Checksums map[string]uint32
	// Failed lists the templates that do not render.
	Failed []string
}

// Traced is a template's output, with a file and line in the bundle for each of its lines.
type Traced struct {
	Output string
	Lines  []model.Place
}
