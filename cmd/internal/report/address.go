package report

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
)

// Address is where a Server listens.
type Address struct{ Host, Port string }

// ParseAddress reads PORT, :PORT or HOST:PORT. No host means loopback.
func ParseAddress(text string) (Address, error) {
	full := text
	if !strings.Contains(text, ":") {
		full = ":" + text
	}
	host, port, _ := net.SplitHostPort(full) // a failure leaves no port
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return Address{}, fmt.Errorf("%q is not an address; use a port, such as 8080, or HOST:PORT", text)
	}
	return Address{cmp.Or(host, "127.0.0.1"), port}, nil
}

func (a Address) String() string { return net.JoinHostPort(a.Host, a.Port) }

// Private reports whether only this machine can reach the address.
func (a Address) Private() bool { return isLoopback(a.Host) }

// admits checks a request's Host header. A web page elsewhere can point a name
// of its own at this machine and read the report through it, but cannot do so
// with a bare IP address. Any port passes, so that a tunnel may change it.
func (a Address) admits(header string) bool {
	host := (&url.URL{Host: header}).Hostname()
	_, err := netip.ParseAddr(host)
	return isLoopback(host) || strings.EqualFold(host, a.Host) || err == nil && !a.Private()
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}
