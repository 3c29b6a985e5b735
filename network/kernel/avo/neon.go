package main

import (
	"fmt"
	"math/bits"
	"strings"

	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
)

// neon is the vector unit of arm64, for which avo has no back end.
type neon struct {
	listing
	text strings.Builder
}

// neonMacros encodes the instructions that Go's assembler has no names for.
// R16 is a scratch register, and R17 keeps the caller's floating-point mode.
const neonMacros = `#include "textflag.h"

// These take register numbers, and work on four floats: d = n op m.
#define FADD4(m, n, d) WORD $(0x4E20D400 | m<<16 | n<<5 | d)
#define FSUB4(m, n, d) WORD $(0x4EA0D400 | m<<16 | n<<5 | d)
#define FMUL4(m, n, d) WORD $(0x6E20DC00 | m<<16 | n<<5 | d)
#define FDIV4(m, n, d) WORD $(0x6E20FC00 | m<<16 | n<<5 | d)
#define FMIN4(m, n, d) WORD $(0x4EA0F400 | m<<16 | n<<5 | d)
#define FMAX4(m, n, d) WORD $(0x4E20F400 | m<<16 | n<<5 | d)
#define FCMGT4(m, n, d) WORD $(0x6EA0E400 | m<<16 | n<<5 | d)
#define FRINTM4(n, d) WORD $(0x4E219800 | n<<5 | d)
#define UCVTF4(n, d) WORD $(0x6E21D800 | n<<5 | d)
`

func (m *neon) width() int     { return 4 }
func (m *neon) registers() int { return 32 }

func (m *neon) begin(symbol string, signature *gotypes.Signature) {
	const flushToZero = 1 << 24
	fmt.Fprintf(&m.text, "\n// func %s%s\nTEXT ·%[1]s(SB), NOSPLIT, $0-%[3]d\n", symbol, signature, signature.Bytes())
	m.listing = listing{labels: map[string]int{}}
	m.emit("MRS FPCR, R17")
	m.emit("ORR $%#x, R17, R16", flushToZero)
	m.emit("MSR R16, FPCR")
}

func (m *neon) end() {
	m.emit("MSR R17, FPCR")
	m.emit("RET")
	m.print(&m.text)
}

func (m *neon) assembly() string { return neonMacros + m.text.String() }

func (m *neon) jump(label string) { m.branch("B", label) }

var neonBranches = []string{below: "BLO", notBelow: "BHS", notEqual: "BNE"}

func (m *neon) jumpIf(a scalar, c condition, b scalar, label string) {
	m.emit("CMP R%v, R%v", b, a)
	m.branch(neonBranches[c], label)
}

func (m *neon) jumpIfNumber(a scalar, c condition, n int, label string) {
	m.emit("CMP $%d, R%v", n, a)
	m.branch(neonBranches[c], label)
}

// intoScalar and intoVector emit an instruction whose last operand is a new register.
func (m *neon) intoScalar(format string, operands ...any) scalar {
	s := &register{}
	m.emit(format, append(operands, s)...)
	return s
}

func (m *neon) intoVector(format string, operands ...any) vector {
	v := m.newVector()
	m.emit(format, append(operands, v)...)
	return v
}

// indexed returns a register and an offset that add up to an address.
func (m *neon) indexed(a address) (base any, offset int) {
	if a.index == nil {
		return a.base, a.offset
	}
	m.emit("ADD R%v, R%v, R16", a.index, a.base)
	return 16, a.offset
}

// exact returns a register that holds an address.
func (m *neon) exact(a address) any {
	base, offset := m.indexed(a)
	if offset == 0 {
		return base
	}
	m.emit("ADD $%d, R%v, R16", offset, base)
	return 16
}

func (m *neon) loadArgument(argument operand.Mem) scalar {
	return m.intoScalar("MOVD %s, R%v", argument.Asm())
}

func (m *neon) locateArgument(argument operand.Mem) scalar {
	return m.intoScalar("MOVD $%s, R%v", argument.Asm())
}

func (m *neon) immediate(n int) scalar { return m.intoScalar("MOVD $%d, R%v", n) }

func (m *neon) loadInteger(from address) scalar {
	base, offset := m.indexed(from)
	return m.intoScalar("MOVWU %d(R%v), R%v", offset, base)
}

func (m *neon) scaled(s scalar, times int) scalar {
	switch {
	case times == 1:
		return m.intoScalar("MOVD R%v, R%v", s)
	case bits.OnesCount(uint(times)) == 1:
		return m.intoScalar("LSL $%d, R%v, R%v", bits.TrailingZeros(uint(times)), s)
	default:
		return m.intoScalar("MUL R%v, R%v, R%v", m.immediate(times), s)
	}
}

func (m *neon) increase(s, by scalar)       { m.emit("ADD R%v, R%v", by, s) }
func (m *neon) advance(s scalar, by int)    { m.emit("ADD $%d, R%v", by, s) }
func (m *neon) multiplyBy(s, by scalar)     { m.emit("MUL R%v, R%v", by, s) }
func (m *neon) keepBits(s scalar, mask int) { m.emit("AND $%d, R%v", mask, s) }

func (m *neon) prefetch(a address, level int) { m.emit("PRFM (R%v), PLDL%dKEEP", m.exact(a), level) }

func (m *neon) newVector() vector { return &register{isVector: true} }

func (m *neon) zero() vector { return m.intoVector("VMOVI $0, V%v.B16") }

func (m *neon) constantBits(bits uint32) vector {
	m.emit("MOVW $%#x, R16", bits)
	return m.intoVector("VDUP R16, V%v.S4")
}

func (m *neon) splat(from address) vector {
	return m.intoVector("VLD1R (R%v), [V%v.S4]", m.exact(from))
}

func (m *neon) loadAt(from address) vector {
	base, offset := m.indexed(from)
	return m.intoVector("FMOVQ %d(R%v), F%v", offset, base)
}

func (m *neon) widen(from address) vector {
	base, offset := m.indexed(from)
	v := m.intoVector("FMOVS %d(R%v), F%v", offset, base)
	v = m.intoVector("VUXTL V%v.B8, V%v.H8", v)
	v = m.intoVector("VUXTL V%v.H4, V%v.S4", v)
	return m.intoVector("UCVTF4(%v, %v)", v)
}

func (m *neon) store(v vector, to address) {
	base, offset := m.indexed(to)
	m.emit("FMOVQ F%v, %d(R%v)", v, offset, base)
}

func (m *neon) apply(op operation, result, a, b vector) {
	const macro, words = "4(%v, %v, %v)", " V%v.S4, V%v.S4, V%v.S4"
	m.emit([]string{
		opAdd: "FADD" + macro, opSub: "FSUB" + macro, opMul: "FMUL" + macro, opDiv: "FDIV" + macro, opMin: "FMIN" + macro, opMax: "FMAX" + macro,
		opAddIntegers: "VADD" + words, opSubIntegers: "VSUB" + words, opAnd: "VAND V%v.B16, V%v.B16, V%v.B16",
	}[op], b, a, result)
}

func (m *neon) fma(sum, a, b vector)           { m.emit("VFMLA V%v.S4, V%v.S4, V%v.S4", b, a, sum) }
func (m *neon) fmaAt(sum, a vector, b address) { m.fma(sum, a, m.loadAt(b)) }
func (m *neon) fms(sum, a, b vector)           { m.emit("VFMLS V%v.S4, V%v.S4, V%v.S4", b, a, sum) }

func (m *neon) shift(v vector, bits int) vector {
	if bits < 0 {
		return m.intoVector("VUSHR $%d, V%v.S4, V%v.S4", -bits, v)
	}
	return m.intoVector("VSHL $%d, V%v.S4, V%v.S4", bits, v)
}

func (m *neon) floor(v vector) vector { return m.intoVector("FRINTM4(%v, %v)", v) }

func (m *neon) ifLess(a, b, x, y vector) vector {
	picked := m.intoVector("FCMGT4(%v, %v, %v)", a, b)
	m.emit("VBSL V%v.B16, V%v.B16, V%v.B16", y, x, picked)
	return picked
}

func (m *neon) deal(span int, a, b vector) (even, odd vector) {
	format := "VUZP%d V%v.S4, V%v.S4, V%v.S4"
	if span == 2 {
		format = strings.ReplaceAll(format, "S4", "D2")
	}
	return m.intoVector(format, 1, b, a), m.intoVector(format, 2, b, a)
}

func (m *neon) storeEnds(v vector, first, second address) {
	m.emit("VST1 V%v.S[0], (R%v)", v, m.exact(first))
	m.emit("VST1 V%v.S[1], (R%v)", v, m.exact(second))
}

func (m *neon) transposeFour(sources []address, to [4]address) {
	storeTransposed(m, collect(4, func(i int) vector { return m.loadAt(sources[i]) }), to)
}
