//go:build conformance

package conformance

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

// patience bounds every wait whose end is not itself an observation.
const patience = 2 * time.Minute

// Left out on purpose: the node lifecycle controller, which would taint nodes that
// send no heartbeat, and the endpoint controllers, so that no Service leads anywhere.
const controllers = "deployment,replicaset,daemonset,job,ttl-after-finished,serviceaccount," +
	"namespace,garbagecollector,persistentvolume-binder,pvc-protection"

const kubeconfig = `apiVersion: v1
kind: Config
current-context: local
clusters: [{name: local, cluster: {server: "https://127.0.0.1:%s", certificate-authority: tls.crt}}]
users: [{name: admin, user: {token: %q}}]
contexts: [{name: local, context: {cluster: local, user: admin}}]
`

// A cluster is a throwaway control plane that listens on loopback only.
type cluster struct {
	dir     string
	client  kubernetes.Interface
	dynamic dynamic.Interface
	stops   []func()
}

func (c *cluster) kubeconfig() string { return filepath.Join(c.dir, "kubeconfig") }

func (c *cluster) start(ctx context.Context) error {
	ports, err := freePorts(3)
	if err != nil {
		return err
	}
	port, etcd, peer := ports[0], "http://127.0.0.1:"+ports[1], "http://127.0.0.1:"+ports[2]
	if err := c.writeCredentials(port); err != nil {
		return err
	}
	if err := c.connect(); err != nil {
		return err
	}

	if err := errors.Join(
		c.spawn("etcd", "--data-dir=etcd", "--listen-client-urls="+etcd, "--advertise-client-urls="+etcd,
			"--listen-peer-urls="+peer, "--initial-advertise-peer-urls="+peer, "--initial-cluster=default="+peer),
		c.spawn("kube-apiserver", "--etcd-servers="+etcd, "--bind-address=127.0.0.1", "--secure-port="+port,
			"--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none",
			// Look up a webhook Service's endpoints instead of dialling its cluster IP.
			"--enable-aggregator-routing",
			"--tls-cert-file=tls.crt", "--tls-private-key-file=tls.key", "--token-auth-file=tokens.csv",
			"--authorization-mode=RBAC", "--service-account-key-file=sa.key", "--service-account-signing-key-file=sa.key",
			"--service-account-issuer=https://kubernetes.default.svc", "--service-cluster-ip-range=10.96.0.0/16",
			"--disable-admission-plugins=TaintNodesByCondition"),
	); err != nil {
		return err
	}
	if err := c.await(ctx, "kube-apiserver", func() error {
		return c.client.Discovery().RESTClient().Get().AbsPath("/readyz").Do(ctx).Error()
	}); err != nil {
		return err
	}

	if err := errors.Join(
		c.spawn("kube-controller-manager", "--kubeconfig=kubeconfig", "--secure-port=0", "--leader-elect=false",
			"--controllers="+controllers, "--flex-volume-plugin-dir=flex", "--kube-api-qps=200", "--kube-api-burst=400"),
		c.spawn("kube-scheduler", "--kubeconfig=kubeconfig", "--secure-port=0", "--leader-elect=false"),
	); err != nil {
		return err
	}
	return c.awaitServiceAccount(ctx, metav1.NamespaceDefault)
}

func (c *cluster) stop() {
	for _, stop := range c.stops {
		stop()
	}
}

func (c *cluster) writeCredentials(port string) error {
	certificate, key, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	if err != nil {
		return err
	}
	signingKey, err := keyutil.MakeEllipticPrivateKeyPEM()
	if err != nil {
		return err
	}
	token := rand.Text()
	return writeFiles(c.dir, map[string]string{
		"tls.crt":    string(certificate),
		"tls.key":    string(key),
		"sa.key":     string(signingKey),
		"tokens.csv": token + ",admin,admin,system:masters\n",
		"kubeconfig": fmt.Sprintf(kubeconfig, port, token),
	})
}

func (c *cluster) connect() error {
	config, err := clientcmd.BuildConfigFromFlags("", c.kubeconfig())
	if err != nil {
		return err
	}
	config.QPS, config.Timeout = -1, patience
	if c.client, err = kubernetes.NewForConfig(config); err != nil {
		return err
	}
	c.dynamic, err = dynamic.NewForConfig(config)
	return err
}

// spawn runs a server under a shell that kills it when standard input closes,
// which also happens when the test panics, times out or is interrupted.
func (c *cluster) spawn(program string, args ...string) error {
	path, err := exec.LookPath(program)
	if err != nil {
		return fmt.Errorf("%w; docs/conformance.md says how to install it", err)
	}
	const leash = `trap '' INT; "$@" >"$0.log" 2>&1 & read -r _; kill -9 $!; wait`
	cmd := exec.Command("sh", append([]string{"-c", leash, program, path}, args...)...)
	cmd.Dir, cmd.Env = c.dir, append(os.Environ(), "GOGC=400") // trades memory for a shorter run
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	c.stops = append(c.stops, func() {
		_ = stdin.Close()
		_ = cmd.Wait()
	})
	return nil
}

// await retries until the program answers, and otherwise quotes the end of its log.
func (c *cluster) await(ctx context.Context, program string, try func() error) error {
	var last error
	if poll(ctx, func(context.Context) (bool, error) { last = try(); return last == nil, nil }) == nil {
		return nil
	}
	log, _ := os.ReadFile(filepath.Join(c.dir, program+".log"))
	return fmt.Errorf("waiting for %s: %w\n%s", program, last, log[max(0, len(log)-2000):])
}

func (c *cluster) awaitServiceAccount(ctx context.Context, namespace string) error {
	return c.await(ctx, "kube-controller-manager", func() error {
		_, err := c.client.CoreV1().ServiceAccounts(namespace).Get(ctx, "default", metav1.GetOptions{})
		return err
	})
}

func poll(ctx context.Context, done wait.ConditionWithContextFunc) error {
	return wait.PollUntilContextTimeout(ctx, 250*time.Millisecond, patience, true, done)
}

func freePorts(count int) ([]string, error) {
	var ports []string
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		// Held until all are chosen, so that no port is handed out twice.
		defer listener.Close()
		ports = append(ports, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports, nil
}
