package remote

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Join is all that a worker needs to reach a run. It holds secrets, so only
// its file gets the whole of it.
type Join struct {
	// token and pin are those of an embedded server.
	token, pin string
	// run tells this run from the others on an existing cluster.
	run     string
	servers []string
}

var (
	embeddedJoin = regexp.MustCompile(`^coppice:([A-Z2-7]{26,}):([A-Z2-7]{52})@(\S+:\d+)$`)
	clusterJoin  = regexp.MustCompile(`^coppice:([A-Z2-7]{26,})@(\S+)$`)
)

// ParseJoin reads a join string. Its error quotes none of it.
func ParseJoin(text string) (Join, error) {
	var join Join
	text, _, _ = transform.String(unicode.BOMOverride(transform.Nop), text) // What is undecodable matches no pattern.
	text = strings.TrimSpace(text)
	if parts := embeddedJoin.FindStringSubmatch(text); parts != nil {
		join = Join{token: parts[1], pin: parts[2], servers: strings.Split(parts[3], ",")}
	} else if parts := clusterJoin.FindStringSubmatch(text); parts != nil {
		join = Join{run: parts[1], servers: strings.Split(parts[2], ",")}
	}
	if len(join.hosts()) == 0 {
		return Join{}, errors.New("not a whole join string")
	}
	return join, nil
}

// String says where the run is, and gives no secret away.
func (j Join) String() string { return strings.Join(j.hosts(), ", ") }

// hosts returns the servers without their credentials, or nil if any is malformed.
func (j Join) hosts() []string {
	var hosts []string
	for i, server := range j.servers {
		if !strings.Contains(server, "://") {
			// This is the rest of a password with a comma in it, whose start would be shown as a host.
			if i > 0 && strings.Contains(server, "@") && !strings.Contains(j.servers[i-1], "@") {
				return nil
			}
			server = "nats://" + server
		}
		parsed, err := url.Parse(server)
		if err != nil || parsed.Hostname() == "" || strings.Contains(parsed.Path+parsed.RawQuery+parsed.Fragment, "@") {
			return nil
		}
		hosts = append(hosts, parsed.Host)
	}
	return hosts
}

func (j Join) secretText() string {
	key := j.run
	if j.pin != "" {
		key = j.token + ":" + j.pin
	}
	return "coppice:" + key + "@" + strings.Join(j.servers, ",")
}

// readJoin returns the join string that an earlier coordinator left, or a zero one.
func readJoin(path string) (Join, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Join{}, nil
	}
	if err != nil {
		return Join{}, err
	}
	join, err := ParseJoin(string(text))
	if err != nil {
		return Join{}, fmt.Errorf("%s: %w; delete it to get a new one", path, err)
	}
	return join, nil
}

// writeSecret replaces a file with one that only its owner can read.
func writeSecret(path, line string) error {
	file, err := os.CreateTemp(filepath.Dir(path), ".coppice-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = fmt.Fprintln(file, line)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
