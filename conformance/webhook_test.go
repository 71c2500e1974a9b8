//go:build conformance

package conformance

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"

	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/kubernetes"
)

// A webhookServer stands in, on loopback, for every chart's admission webhook. It
// admits everything while the chart's Service has a running pod, and fails otherwise.
type webhookServer struct{ *httptest.Server }

func startWebhookServer(client kubernetes.Interface) webhookServer {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /{namespace}/{service}", func(w http.ResponseWriter, r *http.Request) {
		if !serving(r.Context(), client, r.PathValue("namespace"), r.PathValue("service")) {
			http.Error(w, "the Service has no ready pod", http.StatusServiceUnavailable)
			return
		}
		var review admissionv1.AdmissionReview
		if err := json.NewDecoder(r.Body).Decode(&review); err != nil || review.Request == nil {
			http.Error(w, "not an AdmissionReview", http.StatusBadRequest)
			return
		}
		review.Request, review.Response = nil, &admissionv1.AdmissionResponse{UID: review.Request.UID, Allowed: true}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(review)
	})
	server := httptest.NewUnstartedServer(mux)
	// The API server drops spare connections in mid-handshake.
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	return webhookServer{server}
}

func serving(ctx context.Context, client kubernetes.Interface, namespace, name string) bool {
	service, err := client.CoreV1().Services(namespace).Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return false
	}
	pods, err := client.CoreV1().Pods(namespace).List(ctx, metav1.ListOptions{LabelSelector: labels.FormatLabels(service.Spec.Selector)})
	return err == nil && slices.ContainsFunc(pods.Items, running)
}

func running(pod corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodRunning && pod.DeletionTimestamp == nil
}

var serviceReference = regexp.MustCompile(`(?m)^( +)service:\n +name: (.+)\n +namespace: (.+)\n +path: .+$`)

// redirect points a template's webhooks at the stand-in. One that it misses fails
// with "no endpoints available", since no Service here has any.
func (s webhookServer) redirect(template string) string {
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.Certificate().Raw})
	return serviceReference.ReplaceAllString(template,
		fmt.Sprintf("${1}url: %s/${3}/${2}\n${1}caBundle: %s", s.URL, base64.StdEncoding.EncodeToString(authority)))
}
