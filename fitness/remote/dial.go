package remote

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"

	"github.com/nats-io/nats.go"
)

var errBadCredential = errors.New("cannot use")

// dial connects to the first of the servers that answers.
func (j Join) dial(options ...nats.Option) (*nats.Conn, error) {
	if j.pin == "" {
		options = append(options, credentialsFromEnvironment)
	} else {
		options = append(options, nats.Token(j.token), nats.Secure(pinnedTLS(j.pin)), nats.DontRandomize())
	}
	return nats.Connect(strings.Join(j.servers, ","), append(options, commonOptions...)...)
}

// credentials are the variables that the nats command reads, with the option that each sets.
var credentials = []struct {
	variable string
	apply    func(value string, options *nats.Options) error
}{
	{"NATS_USER", func(user string, o *nats.Options) error { return nats.UserInfo(user, os.Getenv("NATS_PASSWORD"))(o) }},
	{"NATS_TOKEN", func(token string, o *nats.Options) error { return nats.Token(token)(o) }},
	{"NATS_CA", func(file string, o *nats.Options) error { return nats.RootCAs(file)(o) }},
	{"NATS_CERT", func(file string, o *nats.Options) error { return nats.ClientCert(file, os.Getenv("NATS_KEY"))(o) }},
	{"NATS_CREDS", func(file string, o *nats.Options) error {
		if err := nats.UserCredentials(file)(o); err != nil {
			return err
		}
		// The option would send any file to the server, and only then find that it holds no key.
		_, err := o.SignatureCB(nil)
		return err
	}},
	{"NATS_NKEY", func(file string, o *nats.Options) error {
		option, err := nats.NkeyOptionFromSeed(file)
		if err != nil {
			return err
		}
		return option(o)
	}},
}

func credentialsFromEnvironment(options *nats.Options) error {
	for _, credential := range credentials {
		if value := os.Getenv(credential.variable); value != "" {
			if err := credential.apply(value, options); err != nil {
				return fmt.Errorf("%w %s: %w", errBadCredential, credential.variable, err)
			}
		}
	}
	return nil
}

// explain tells a server that is not there yet from one that will never admit a worker.
func (j Join) explain(err error) error {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	// This is how crypto/tls reports a server's alert, such as that it wants another certificate.
	failed, _ := errors.AsType[*net.OpError](err)
	alerted := failed != nil && failed.Op == "remote error"
	switch embedded := j.pin != ""; {
	case errors.Is(err, errWrongCertificate):
		return fmt.Errorf("%w %s: %w; copy the run's .join file again", ErrRefused, j, errWrongCertificate)
	case embedded && errors.Is(err, nats.ErrSecureConnWanted):
		return fmt.Errorf("%w %s: it does not offer TLS, so it is not the coordinator; copy the run's .join file again", ErrRefused, j)
	case embedded && errors.Is(err, nats.ErrAuthorization):
		return fmt.Errorf("%w %s: the token is wrong; copy the run's .join file again", ErrRefused, j)
	case embedded:
		return err
	case errors.Is(err, nats.ErrAuthorization), errors.Is(err, errBadCredential), untrusted, alerted:
		return fmt.Errorf("%w %s: %w; check the NATS credentials", ErrRefused, j, err)
	default:
		return err
	}
}
