package inspect

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/internal/program"
)

// Field is the weights by which a unit reads an image. Units that are shifted
// copies of one another with tied weights, such as the cells of a group or a channel, are one field.
type Field struct {
	// Name is that of the first copy: "unit 12", "group 3", "kernel 2" or "output 0".
	Name   string
	Copies int
	Pool   bool
	// Pixels are the first copy's, at their places in the image, row by row.
	Pixels []Pixel
	// places counts the copies that differ in position.
	places int
}

// Pixel is one weight of a field.
type Pixel struct {
	Row, Column, Channel int
	Weight               float32
}

// Fields lists the distinct fields of a trimmed network whose inputs have the
// given shape, those with the most connections first. A mixer leaves none.
func Fields(net *network.Network, shape network.Shape) []Field {
	return distinctFields(readersOf(net), shape)
}

// reader is a node with its connections from the image.
type reader struct {
	name  string
	pool  bool
	links []link
}

type link struct {
	input  int
	weight float32
	// parameter is equal only for weights that training keeps equal. It is
	// zero for a weight that is tied to no other.
	parameter uint64
}

func readersOf(net *network.Network) []reader {
	if net.Mixer != nil {
		return nil
	}
	lowered := net.Lower(nil)
	var readers []reader
	if net.Bits > 0 {
		lowered.Quantise()
	}
	if len(net.Banks) > 0 {
		readers = bankReaders(lowered.Banks[0])
	}
	nodes := lowered.Sums()
	for i, node := range nodes {
		var r reader
		switch output := i - (len(nodes) - len(net.Outputs)); {
		case output >= 0:
			r.name = fmt.Sprint("output ", output)
		case node.Group != nil:
			r.name, r.pool = fmt.Sprint("group ", net.Groups[node.Group.Number-1].ID), node.Group.IsPool()
		default:
			r.name = fmt.Sprint("unit ", net.Hidden[len(net.Hidden)+output].ID)
		}
		for k, read := range node.Reads {
			if int(read) < net.Inputs {
				r.links = append(r.links, link{int(read), node.Weights.Run[k].Value, parameterOf(&node, k)})
			}
		}
		if len(r.links) > 0 {
			readers = append(readers, r)
		}
	}
	return readers
}

// bankReaders lists the cells of the first bank whose windows lie wholly in the image.
func bankReaders(bank *program.Bank) (readers []reader) {
	for cell := range bank.Out.Len() {
		channel := cell % bank.Out.Channels
		r, kernel := reader{name: fmt.Sprint("kernel ", channel+1)}, bank.Kernel(channel)
		bank.Window(cell/bank.Out.Channels, func(tap, under int) {
			for i := range bank.Depth() {
				k := tap*bank.Depth() + i
				r.links = append(r.links, link{under*bank.Depth() + i, float32(kernel[k].Level) * bank.Norms[channel].Step, uint64(channel+1)<<32 | uint64(k)})
			}
		})
		if len(r.links) == len(kernel) {
			readers = append(readers, r)
		}
	}
	return readers
}

func parameterOf(node *program.Sum, k int) uint64 {
	switch weight := node.Weights.Run[k]; {
	case weight.Tie != 0 && weight.Value < 0:
		return 2*uint64(weight.Tie) + 1
	case weight.Tie != 0:
		return 2 * uint64(weight.Tie)
	case node.Group != nil:
		return uint64(node.Group.Number)<<32 | uint64(k)
	default:
		return 0
	}
}

func distinctFields(readers []reader, shape network.Shape) []Field {
	var fields []Field
	byPattern := map[string]int{}
	placed := map[[2]int]bool{}
	for _, r := range readers {
		slices.SortFunc(r.links, func(a, b link) int { return a.input - b.input })
		pattern, tied := patternOf(r.links, shape)
		at, seen := byPattern[pattern]
		if !tied || !seen {
			at = len(fields)
			byPattern[pattern] = at
			fields = append(fields, Field{Name: r.name, Pool: r.pool, Pixels: pixelsOf(r.links, shape)})
		}
		fields[at].Copies++
		if place := [2]int{at, r.links[0].input}; !placed[place] {
			placed[place] = true
			fields[at].places++
		}
	}
	slices.SortStableFunc(fields, func(a, b Field) int { return b.Copies*len(b.Pixels) - a.Copies*len(a.Pixels) })
	return fields
}

// patternOf describes sorted links apart from their position, if all are tied.
func patternOf(links []link, shape network.Shape) (pattern string, tied bool) {
	var key []byte
	top, left, _ := shape.Position(links[0].input)
	for _, l := range links {
		if l.parameter == 0 {
			return "", false
		}
		row, column, channel := shape.Position(l.input)
		for _, part := range []int64{int64(row - top), int64(column - left), int64(channel), int64(l.parameter)} {
			key = binary.AppendVarint(key, part)
		}
	}
	return string(key), true
}

func pixelsOf(links []link, shape network.Shape) []Pixel {
	pixels := make([]Pixel, len(links))
	for i, l := range links {
		row, column, channel := shape.Position(l.input)
		pixels[i] = Pixel{row, column, channel, l.weight}
	}
	return pixels
}
