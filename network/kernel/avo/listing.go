package main

import (
	"fmt"
	"io"
	"log"
	"slices"
	"strconv"
	"strings"
)

// register is a virtual register of arm64. It prints as its final number.
type register struct {
	isVector bool
	// first and last are the lines between which it is live.
	first, last int
	seen        bool
	number      int
}

func (r *register) String() string { return strconv.Itoa(r.number) }
func (r *register) Asm() string    { return r.String() }

// listing is the code of one function, before registers have numbers.
type listing struct {
	lines  []line
	used   []*register
	labels map[string]int
}

type line struct {
	format   string
	operands []any
}

func (l *listing) emit(format string, operands ...any) {
	for _, operand := range operands {
		if r, isRegister := operand.(*register); isRegister {
			if !r.seen {
				r.seen, r.first, l.used = true, len(l.lines), append(l.used, r)
			}
			r.last = len(l.lines)
		}
	}
	l.lines = append(l.lines, line{format, operands})
}

func (l *listing) label(name string) {
	l.labels[name] = len(l.lines)
	l.emit("%s:", name)
}

// branch keeps whatever a loop takes from outside alive to the loop's end.
func (l *listing) branch(instruction, label string) {
	if top, backwards := l.labels[label]; backwards {
		for _, r := range l.used {
			if r.first < top && r.last > top {
				r.last = len(l.lines)
			}
		}
	}
	l.emit("%s %s", instruction, label)
}

// allocate gives each register the lowest number that is free for its life.
func (l *listing) allocate() {
	// busyUntil has R0 to R15, and V0 to V31.
	busyUntil := map[bool][]int{false: make([]int, 16), true: make([]int, 32)}
	for _, r := range l.used {
		bank := busyUntil[r.isVector]
		r.number = slices.IndexFunc(bank, func(until int) bool { return until <= r.first })
		if r.number < 0 {
			log.Fatalf("out of registers at %q", l.lines[r.first].format)
		}
		bank[r.number] = r.last
	}
}

func (l *listing) print(out io.Writer) {
	l.allocate()
	for _, line := range l.lines {
		indent := "\t"
		if strings.HasSuffix(line.format, ":") {
			indent = "\n"
		}
		fmt.Fprintf(out, indent+line.format+"\n", line.operands...)
	}
}
