// Coppice finds the smallest accurate neural network for a data set.
// Run "coppice help" for its commands.
package main

import (
	"os"

	"github.com/coppice/coppice/cmd/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
