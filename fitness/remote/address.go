package remote

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"
)

// Address is where a coordinator listens. Port 0 is any free port.
type Address struct {
	host string
	port int
}

// ParseAddress reads HOST:PORT. Without a host it means loopback.
func ParseAddress(text string) (Address, error) {
	hostPort := text
	if !strings.Contains(text, ":") {
		hostPort = ":" + text
	}
	host, digits, _ := net.SplitHostPort(hostPort)
	port, err := strconv.ParseUint(digits, 10, 16)
	if err != nil {
		return Address{}, fmt.Errorf("%q is not an address; use HOST:PORT, such as 0.0.0.0:4222 for all interfaces or :4222 for this machine only", text)
	}
	return Address{cmp.Or(host, "127.0.0.1"), int(port)}, nil
}

// reachableAt lists the addresses that workers should try, in order.
func (a Address) reachableAt() []string {
	hosts := []string{a.host}
	if net.ParseIP(a.host).IsUnspecified() {
		hosts = nil
		own, _ := net.InterfaceAddrs() // The host's name remains.
		for _, address := range own {
			if subnet, ok := address.(*net.IPNet); ok && subnet.IP.IsGlobalUnicast() && subnet.IP.To4() != nil {
				hosts = append(hosts, subnet.IP.String())
			}
		}
		hosts = append(hosts, hostName())
	}
	for i, host := range hosts {
		hosts[i] = net.JoinHostPort(host, strconv.Itoa(a.port))
	}
	return hosts
}

func hostName() string {
	name, _ := os.Hostname()
	return cmp.Or(name, "localhost")
}

// preferring takes the port of an earlier join string if it is still free, so
// that the string goes on working.
func (a Address) preferring(earlier Join) Address {
	last, _ := ParseAddress(earlier.servers[0])
	if listener, err := net.Listen("tcp", net.JoinHostPort(a.host, strconv.Itoa(last.port))); err == nil {
		listener.Close()
		a.port = last.port
	}
	return a
}
