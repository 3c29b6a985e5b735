package main

import (
	"fmt"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"
)

// x86 is AVX2 with FMA at a width of 8, and AVX-512 at 16.
type x86 struct {
	*build.Context
	floats    int
	mode      operand.Mem
	constants map[uint32]operand.Mem
}

func newX86(width int) *x86 {
	return &x86{Context: build.NewContext(), floats: width, constants: map[uint32]operand.Mem{}}
}

func (m *x86) width() int     { return m.floats }
func (m *x86) registers() int { return 2 * m.floats }
func (m *x86) wide() bool     { return m.floats == 16 }

func (m *x86) begin(symbol string, signature *gotypes.Signature) {
	const flushToZero, denormalsAreZero = 1 << 15, 1 << 6
	m.Function(symbol)
	m.Attributes(attr.NOSPLIT)
	m.Signature(signature)
	m.mode = m.AllocLocal(8)
	bits := m.GP32()
	m.VSTMXCSR(m.mode)
	m.MOVL(m.mode, bits)
	m.ORL(operand.U32(flushToZero|denormalsAreZero), bits)
	m.MOVL(bits, m.mode.Offset(4))
	m.VLDMXCSR(m.mode.Offset(4))
}

func (m *x86) end() {
	m.VLDMXCSR(m.mode)
	m.VZEROUPPER()
	m.RET()
}

func (m *x86) assembly() string {
	file := must(m.Result())
	check(pass.Compile.Execute(file))
	text := string(must(printer.NewGoAsm(printer.Config{}).Print(file)))
	return text[strings.Index(text, "#include"):]
}

func memory(a address) operand.Mem {
	if a.index == nil {
		return operand.Mem{Base: a.base.(reg.Register), Disp: a.offset}
	}
	return operand.Mem{Base: a.base.(reg.Register), Index: a.index.(reg.Register), Scale: 1, Disp: a.offset}
}

func (m *x86) label(name string) { m.Label(name) }
func (m *x86) jump(label string) { m.JMP(operand.LabelRef(label)) }

func (m *x86) jumpIf(a scalar, c condition, b scalar, label string) {
	m.CMPQ(a, b)
	[]func(operand.Op){below: m.JCS, notBelow: m.JCC, notEqual: m.JNE}[c](operand.LabelRef(label))
}

func (m *x86) jumpIfNumber(a scalar, c condition, n int, label string) {
	m.jumpIf(a, c, operand.I32(n), label)
}

// intoScalar and intoVector give an instruction a new register for its result.
func (m *x86) intoScalar(instruction func(from, to operand.Op), from operand.Op) scalar {
	s := m.GP64()
	instruction(from, s)
	return s
}

func (m *x86) intoVector(instruction func(...operand.Op), operands ...operand.Op) vector {
	v := m.newVector()
	instruction(append(operands, v)...)
	return v
}

func (m *x86) loadArgument(argument operand.Mem) scalar   { return m.intoScalar(m.MOVQ, argument) }
func (m *x86) locateArgument(argument operand.Mem) scalar { return m.intoScalar(m.LEAQ, argument) }
func (m *x86) immediate(n int) scalar                     { return m.intoScalar(m.MOVQ, operand.I32(n)) }

func (m *x86) loadInteger(from address) scalar { return m.intoScalar(m.MOVLQZX, memory(from)) }

func (m *x86) scaled(s scalar, times int) scalar {
	if times == 1 {
		return m.intoScalar(m.MOVQ, s)
	}
	// Unlike a shift, a multiplication takes no port from the vector units.
	product := m.GP64()
	m.IMUL3Q(operand.I32(times), s, product)
	return product
}

func (m *x86) increase(s, by scalar)       { m.ADDQ(by, s) }
func (m *x86) advance(s scalar, by int)    { m.ADDQ(operand.I32(by), s) }
func (m *x86) multiplyBy(s, by scalar)     { m.IMULQ(by, s) }
func (m *x86) keepBits(s scalar, mask int) { m.ANDQ(operand.I32(mask), s) }

func (m *x86) prefetch(a address, level int) {
	[]func(operand.Op){1: m.PREFETCHT0, 2: m.PREFETCHT1}[level](memory(a))
}

func (m *x86) newVector() vector {
	if m.wide() {
		return m.ZMM()
	}
	return m.YMM()
}

func (m *x86) zero() vector {
	v := m.newVector()
	m.VXORPS(v, v, v)
	return v
}

func (m *x86) constantBits(bits uint32) vector {
	if _, found := m.constants[bits]; !found {
		m.constants[bits] = m.ConstData(fmt.Sprintf("bits%08x", bits), operand.U32(bits))
	}
	return m.intoVector(m.VBROADCASTSS, m.constants[bits])
}

func (m *x86) splat(from address) vector  { return m.intoVector(m.VBROADCASTSS, memory(from)) }
func (m *x86) loadAt(from address) vector { return m.intoVector(m.VMOVUPS, memory(from)) }
func (m *x86) store(v vector, to address) { m.VMOVUPS(v, memory(to)) }

func (m *x86) widen(from address) vector {
	return m.intoVector(m.VCVTDQ2PS, m.intoVector(m.VPMOVZXBD, memory(from)))
}

func (m *x86) apply(op operation, result, a, b vector) {
	[]func(...operand.Op){
		opAdd: m.VADDPS, opSub: m.VSUBPS, opMul: m.VMULPS, opDiv: m.VDIVPS,
		opMin: m.VMINPS, opMax: m.VMAXPS, opAddIntegers: m.VPADDD, opSubIntegers: m.VPSUBD, opAnd: m.VANDPS,
	}[op](b, a, result)
}

func (m *x86) fma(sum, a, b vector)           { m.VFMADD231PS(b, a, sum) }
func (m *x86) fmaAt(sum, a vector, b address) { m.VFMADD231PS(memory(b), a, sum) }
func (m *x86) fms(sum, a, b vector)           { m.VFNMADD231PS(b, a, sum) }

func (m *x86) shift(v vector, bits int) vector {
	if bits < 0 {
		return m.intoVector(m.VPSRLD, operand.U8(-bits), v)
	}
	return m.intoVector(m.VPSLLD, operand.U8(bits), v)
}

func (m *x86) floor(v vector) vector {
	const downQuietly = operand.U8(9)
	if m.wide() {
		return m.intoVector(m.VRNDSCALEPS, downQuietly, v)
	}
	floor := m.newVector()
	m.VROUNDPS(downQuietly, v, floor)
	return floor
}

func (m *x86) ifLess(a, b, x, y vector) vector {
	const less = operand.U8(0x11)
	if m.wide() {
		mask := m.K()
		m.VCMPPS(less, b, a, mask)
		return m.intoVector(m.VBLENDMPS, x, y, mask)
	}
	picked := m.intoVector(m.VCMPPS, less, b, a)
	m.VBLENDVPS(picked, x, y, picked)
	return picked
}

func (m *x86) deal(span int, a, b vector) (even, odd vector) {
	shuffle, evens, odds := m.VSHUFPS, operand.U8(0x88), operand.U8(0xDD)
	if span == 2 || span == 8 {
		evens, odds = 0x44, 0xEE
	}
	if span >= 4 && m.wide() {
		shuffle = m.VSHUFF32X4
	} else if span >= 4 {
		shuffle, evens, odds = func(o ...operand.Op) { m.VPERM2F128(o[0], o[1], o[2], o[3]) }, 0x20, 0x31
	}
	return m.intoVector(shuffle, evens, b, a), m.intoVector(shuffle, odds, b, a)
}

func (m *x86) storeEnds(v vector, first, second address) {
	upper := m.XMM()
	if m.wide() {
		m.VEXTRACTF32X4(operand.U8(1), v, upper)
	} else {
		m.VEXTRACTF128(operand.U8(1), v, upper)
	}
	m.VMOVSS(v.(reg.VecVirtual).AsX(), memory(first))
	m.VMOVSS(upper, memory(second))
}

func (m *x86) transposeFour(sources []address, to [4]address) {
	// Sixteen sources would need more pointers than there are registers.
	narrow := &x86{Context: m.Context, floats: 8}
	quads := collect(4, func(i int) vector {
		v := m.YMM()
		m.VMOVUPS(memory(sources[i]), v.AsX())
		m.VINSERTF128(operand.U8(1), memory(sources[i+4]), v, v)
		return v
	})
	storeTransposed(narrow, quads, to)
}
