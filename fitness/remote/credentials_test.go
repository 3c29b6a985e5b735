package remote

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nkeys"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func fileWith(t *testing.T, content []byte) string {
	path := filepath.Join(t.TempDir(), "credential")
	check(t, os.WriteFile(path, content, 0o600))
	return path
}

// selfSigned returns the files of a certificate for loopback that is its own authority.
func selfSigned(t *testing.T) (certificate, key string) {
	public, private, err := ed25519.GenerateKey(nil)
	check(t, err)
	template := &x509.Certificate{
		NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, IsCA: true, BasicConstraintsValid: true,
	}
	template.Subject.CommonName = rand.Text()
	signed := must(x509.CreateCertificate(rand.Reader, template, template, public, private))
	return fileWith(t, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})),
		fileWith(t, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(private))}))
}

// operatorMode returns the configuration of a server that trusts an operator, as
// managed services do, and the .creds file of a user of one of its accounts.
func operatorMode(t *testing.T) (config, creds string) {
	operator, system, account, user := must(nkeys.CreateOperator()), must(nkeys.CreateAccount()), must(nkeys.CreateAccount()), must(nkeys.CreateUser())
	systemClaims, accountClaims := jwt.NewAccountClaims(must(system.PublicKey())), jwt.NewAccountClaims(must(account.PublicKey()))
	accountClaims.Limits.JetStreamTieredLimits = jwt.JetStreamTieredLimits{
		"R1": {DiskStorage: 10 << 20, Streams: 1, Consumer: 1, MaxAckPending: 100, MaxBytesRequired: true},
	}
	config = fmt.Sprintf("operator: %q\nsystem_account: %s\nresolver: MEMORY\nresolver_preload {%[2]s: %q, %s: %q}",
		must(jwt.NewOperatorClaims(must(operator.PublicKey())).Encode(operator)),
		systemClaims.Subject, must(systemClaims.Encode(operator)), accountClaims.Subject, must(accountClaims.Encode(operator)))
	return config, fileWith(t, must(jwt.FormatUserConfig(must(jwt.NewUserClaims(must(user.PublicKey())).Encode(account)), must(user.Seed()))))
}

func TestEveryKindOfCredential(t *testing.T) {
	type variables = map[string]string
	var (
		nkey, otherNkey       = must(nkeys.CreateUser()), must(nkeys.CreateUser())
		operator, creds       = operatorMode(t)
		_, otherCreds         = operatorMode(t)
		serverCert, serverKey = selfSigned(t)
		clientCert, clientKey = selfSigned(t)
		otherCert, otherKey   = selfSigned(t)
		encrypted             = fmt.Sprintf("tls {cert_file: %q, key_file: %q, timeout: 60", serverCert, serverKey)
		junk, missing         = fileWith(t, []byte("hunter2")), filepath.Join(t.TempDir(), "missing")
		data                  = load(t, "spirals", 1)
	)
	for kind, c := range map[string]struct {
		config string
		right  variables
		wrong  []variables
	}{
		"password": {"authorization {user: me, password: secret}", variables{"NATS_USER": "me", "NATS_PASSWORD": "secret"},
			[]variables{{"NATS_PASSWORD": "hunter2"}, {"NATS_USER": ""}}},
		"token": {"authorization {token: secret}", variables{"NATS_TOKEN": "secret"}, []variables{{"NATS_TOKEN": "hunter2"}}},
		"creds": {operator, variables{"NATS_CREDS": creds},
			[]variables{{"NATS_CREDS": otherCreds}, {"NATS_CREDS": junk}, {"NATS_CREDS": missing}}},
		"nkey": {"authorization {users: [{nkey: " + must(nkey.PublicKey()) + "}]}", variables{"NATS_NKEY": fileWith(t, must(nkey.Seed()))},
			[]variables{{"NATS_NKEY": fileWith(t, must(otherNkey.Seed()))}, {"NATS_NKEY": junk}}},
		"authority": {encrypted + "}", variables{"NATS_CA": serverCert}, []variables{{"NATS_CA": otherCert}, {"NATS_CA": junk}, {"NATS_CA": ""}}},
		"certificate": {fmt.Sprintf("%s, ca_file: %q, verify: true}", encrypted, clientCert),
			variables{"NATS_CA": serverCert, "NATS_CERT": clientCert, "NATS_KEY": clientKey},
			[]variables{{"NATS_CERT": otherCert, "NATS_KEY": otherKey}, {"NATS_CERT": ""}, {"NATS_KEY": otherKey}}},
	} {
		t.Run(kind, func(t *testing.T) {
			set := func(values variables) {
				for name, value := range values {
					t.Setenv(name, value)
				}
			}
			set(c.right)
			address := startUsersServer(t, c.config).address
			r := openRig(t, Options{}, connectTo(address))
			right := r.startWorker("right", nil)
			r.expectAsLocal(data, newJob(data, 4, 1))
			right.quit()
			for _, wrong := range c.wrong {
				set(c.right)
				set(wrong)
				expectRefusal(t, r.startWorker("wrong", nil), "check the NATS credentials")
				if got := connectError(t, address); !strings.Contains(got, "credentials") || strings.Contains(got, "hunter2") {
					t.Errorf("a coordinator with %v gave %q", wrong, got)
				}
			}
		})
	}
}

func TestCredentialsInTheURLReachWorkersButNoMessage(t *testing.T) {
	t.Parallel()
	data := load(t, "spirals", 1)
	for userInfo, config := range map[string]string{"me:secret": "user: me, password: secret", "secret": "token: secret"} {
		address := startUsersServer(t, "authorization {"+config+"}").address
		r := openRig(t, Options{}, connectTo("nats://"+userInfo+"@"+address))
		h := r.startWorker("w", nil)
		r.expectAsLocal(data, newJob(data, 4, 1))
		if r.count("secret")+h.count("secret") > 0 {
			t.Errorf("%s was printed", userInfo)
		}
		for _, wrong := range []string{"hunter2", "hunter2%zz"} {
			if got := connectError(t, "nats://"+strings.Replace(userInfo, "secret", wrong, 1)+"@"+address); got == "" || strings.Contains(got, "hunter2") {
				t.Errorf("%s gave %q", wrong, got)
			}
		}
	}
}
