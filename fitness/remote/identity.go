package remote

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base32"
	"errors"
	"io/fs"
	"math/big"
	"os"
	"strings"
	"time"
)

var errWrongCertificate = errors.New("its certificate is not the one that the join string pins")

// identity is what an embedded server proves itself with, and what it asks of workers.
type identity struct {
	token string
	// secret gives the private key. It is not in the join string, so that a
	// worker cannot pose as the coordinator.
	secret      string
	pin         string
	certificate tls.Certificate
}

// loadIdentity returns the identity behind an earlier join string, or a new
// one if either that string or its key is gone.
func loadIdentity(earlier Join, keyPath string) (identity, error) {
	secret, err := os.ReadFile(keyPath)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return identity{}, err
	}
	kept, err := newIdentity(earlier.token, strings.TrimSpace(string(secret)))
	if err != nil || kept.pin == earlier.pin {
		return kept, err
	}
	return newIdentity(rand.Text(), rand.Text()+rand.Text())
}

func newIdentity(token, secret string) (identity, error) {
	seed := sha256.Sum256([]byte(secret))
	key := ed25519.NewKeyFromSeed(seed[:])
	template := &x509.Certificate{
		SerialNumber: big.NewInt(1), Subject: pkix.Name{CommonName: "coppice"},
		NotBefore: time.Unix(0, 0), NotAfter: time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC),
	}
	encoded, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return identity{}, err
	}
	parsed, err := x509.ParseCertificate(encoded)
	if err != nil {
		return identity{}, err
	}
	certificate := tls.Certificate{Certificate: [][]byte{encoded}, PrivateKey: key}
	return identity{token: token, secret: secret, pin: pinOf(parsed), certificate: certificate}, nil
}

func pinOf(certificate *x509.Certificate) string {
	sum := sha256.Sum256(certificate.RawSubjectPublicKeyInfo)
	return base32.StdEncoding.WithPadding(base32.NoPadding).EncodeToString(sum[:])
}

// pinnedTLS trusts one key, under any host name. The token is sent only after this check.
func pinnedTLS(pin string) *tls.Config {
	return &tls.Config{
		MinVersion:         tls.VersionTLS13,
		InsecureSkipVerify: true, // The pin takes the place of a chain of trust.
		VerifyConnection: func(state tls.ConnectionState) error {
			if pinOf(state.PeerCertificates[0]) != pin {
				return errWrongCertificate
			}
			return nil
		},
	}
}
