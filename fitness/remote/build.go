package remote

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/coppice/coppice/fitness"
)

// build is what two processes must share to compute the same results.
type build struct{ Program, Fingerprint string }

var ownBuild = sync.OnceValues(func() (build, error) {
	program, err := programVersion()
	return build{program, fitness.Fingerprint()}, err
})

// programVersion names the source where Go has recorded it, so that builds for
// different systems work together. Any other build matches only its own copies.
func programVersion() (string, error) {
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") && !strings.HasSuffix(info.Main.Version, "+dirty") {
		return info.Main.Version, nil
	}
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return fmt.Sprintf("devel-%x", hash.Sum(nil)[:8]), err
}

// refusal says why a worker's build cannot work for this one, and is empty if it can.
func (b build) refusal(worker build) string {
	switch {
	case worker.Program != b.Program:
		return fmt.Sprintf("the worker's program is version %.80s and the coordinator's is %s; run the same build on both", worker.Program, b.Program)
	case worker.Fingerprint != b.Fingerprint:
		return fmt.Sprintf("the worker's numeric fingerprint is %.80s and the coordinator's is %s, so their results would differ; use the same kind of processor for both",
			worker.Fingerprint, b.Fingerprint)
	default:
		return ""
	}
}
