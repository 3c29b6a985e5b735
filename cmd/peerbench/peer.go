package main

import (
	"bufio"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
)

//go:embed peer.py
var script string

// request asks PyTorch to train a network. It mirrors Request in peer.py.
type request struct {
	Method  string  `json:"method"`
	Rows    int     `json:"rows"`
	Seconds float64 `json:"seconds"`
	Height  int     `json:"height"`
	Width   int     `json:"width"`
	// Widths are those of the hidden layers, or the mixer's.
	Widths []int `json:"widths"`
	// Connections is the number that are live in each layer.
	Connections []int    `json:"connections"`
	Depth       int      `json:"depth"`
	Layers      [][4]int `json:"layers"`
}

// peer is a Python process that waits for requests.
type peer struct {
	process  *exec.Cmd
	requests io.WriteCloser
	answers  *bufio.Reader
	version  string
}

func startPeer(python string) (*peer, error) {
	process := exec.Command(python, "-c", script)
	// Left alone, glibc returns each step's gradients to the system, and
	// PyTorch then pays for page faults.
	process.Env = append(os.Environ(), "OMP_NUM_THREADS=1", "MALLOC_TRIM_THRESHOLD_=1000000000", "MALLOC_MMAP_THRESHOLD_=30000000")
	process.Stderr = os.Stderr
	requests, err := process.StdinPipe()
	if err != nil {
		return nil, err
	}
	answers, err := process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := process.Start(); err != nil {
		return nil, fmt.Errorf("%w; name a Python with --python", err)
	}
	p := &peer{process: process, requests: requests, answers: bufio.NewReader(answers)}
	if _, err := fmt.Fscanln(p.answers, &p.version); err != nil {
		p.stop()
		return nil, fmt.Errorf("%s did not load PyTorch; install it there, or name another Python with --python", python)
	}
	return p, nil
}

func (p *peer) rowsPerSecond(r request) (speed float64, err error) {
	err = json.NewEncoder(p.requests).Encode(r)
	if err == nil {
		_, err = fmt.Fscanln(p.answers, &speed)
	}
	if err != nil {
		return 0, fmt.Errorf("PyTorch stopped while training %s layers (%w); see its message above", r.Method, err)
	}
	return speed, nil
}

// stop ends the process, which has already said why if it failed.
func (p *peer) stop() {
	_ = p.requests.Close()
	_ = p.process.Wait()
}
