package policy

import (
	"slices"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/types"
	corev1 "k8s.io/api/core/v1"

	"github.com/seatrial-dev/seatrial/pkg/internal/document"
	"github.com/seatrial-dev/seatrial/pkg/internal/kube"
	"github.com/seatrial-dev/seatrial/pkg/internal/model"
	"github.com/seatrial-dev/seatrial/pkg/internal/spell"
)

// Capabilities registers seatrial's own functions, and returns all that rules may call: nothing
// that reaches the network or the environment.
var Capabilities = sync.OnceValue(func() *ast.Capabilities {
	register("seatrial.placements", types.Args(types.A, types.A), types.NewArray(nil, types.A), placements)
	register("seatrial.satisfies", types.Args(types.S, types.S), types.B, func(version, wanted string) any { return kube.Satisfies(version, wanted) })
	register("seatrial.typo", types.Args(types.S, types.A), types.S, func(word string, candidates []string) any { return spell.Typo(word, candidates) })
	register("seatrial.nearest", types.Args(types.S, types.A), types.S, func(word string, candidates []string) any {
		nearest, distance := spell.Nearest(word, candidates)
		if distance > len(word)/3 {
			return ""
		}
		return nearest
	})
	capabilities := ast.CapabilitiesForThisVersion()
	capabilities.AllowNet = []string{}
	capabilities.Builtins = slices.DeleteFunc(capabilities.Builtins, func(b *ast.Builtin) bool {
		return b.Name == ast.HTTPSend.Name || b.Name == ast.NetLookupIPAddr.Name || b.Name == ast.OPARuntime.Name
	})
	return capabilities
})

// register makes a function that is undefined for arguments of the wrong shape.
func register[A, B any](name string, args []types.Type, result types.Type, call func(A, B) any) {
	declaration := &rego.Function{Name: name, Decl: types.NewFunction(args, result), Memoize: true}
	rego.RegisterBuiltin2(declaration, func(_ rego.BuiltinContext, first, second *ast.Term) (*ast.Term, error) {
		var a A
		var b B
		if decode(first.Value, &a) != nil || decode(second.Value, &b) != nil {
			return nil, nil // this is how a function is undefined
		}
		return ast.NewTerm(new(converter).convert(call(a, b))), nil
	})
}

func decode(value ast.Value, into any) error {
	plain, err := ast.JSON(value)
	if err != nil {
		return err
	}
	return document.Convert(plain, into)
}

type placement struct {
	Node model.Node `json:"node"`
	kube.Placement
}

func placements(spec corev1.PodSpec, nodes []model.Node) any {
	typed := make([]corev1.Node, len(nodes))
	for i, node := range nodes {
		typed[i].Name, typed[i].Labels = node.Name, node.Labels
		for _, taint := range node.Taints {
			typed[i].Spec.Taints = append(typed[i].Spec.Taints, corev1.Taint{Key: taint.Key, Value: taint.Value, Effect: corev1.TaintEffect(taint.Effect)})
		}
	}
	var all []placement
	for i, p := range kube.Place(spec, typed) {
		all = append(all, placement{nodes[i], p})
	}
	return all
}
