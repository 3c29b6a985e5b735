package export

import (
	"bytes"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// firmware runs the integer C of some models on a simulated chip. For each it
// prints every output, and then the self-test's result.
type firmware struct {
	source, calls strings.Builder
	// want has each model's outputs.
	want [][]float64
}

func (f *firmware) add(t testing.TB, n *Integer, rows [][]int32) {
	name := fmt.Sprint("M", len(f.want))
	var want []float64
	var cells []string
	for _, row := range rows {
		cells = append(cells, joined(row))
		for _, output := range n.program.Run(row) {
			want = append(want, float64(output))
		}
	}
	f.want = append(f.want, want)
	fmt.Fprintf(&f.source, "#define %s_SELF_TEST\n%s", name, rendered(t, func(w io.Writer) error { return n.WriteC(w, name) }))
	f.source.WriteString(strings.ReplaceAll(fmt.Sprintf(`
static const NAME_input NAME_rows[] NAME_IN_FLASH = {%s};
static __attribute__((noinline)) void NAME_run(void) {
    NAME_input in[NAME_INPUTS];
    int32_t out[NAME_OUTPUTS];
    for (int row = 0; row < %d; row++) {
        for (unsigned long i = 0; i < sizeof in; i++) ((volatile uint8_t *)in)[i] = NAME_BYTE((const uint8_t *)NAME_rows + row * sizeof in + i);
        NAME_predict(in, out);
        for (int i = 0; i < NAME_OUTPUTS; i++) print(out[i]);
    }
}
static __attribute__((noinline)) void NAME_check(void) { print(NAME_self_test()); }
`, strings.Join(cells, ", "), len(rows)), "NAME", name))
	fmt.Fprintf(&f.calls, "%[1]s_run(), %[1]s_check(), put(';');\n", name)
}

// chip is a way to run C. Its start defines put and stop.
type chip struct {
	start, link  string
	compile, run []string
}

var cortexM0 = []string{"arm-none-eabi-gcc", "-mcpu=cortex-m0", "-mthumb", "-Os", "-nostdlib"}

var (
	host = chip{
		start:   "#include <stdio.h>\n#define put putchar\n#define stop()\n",
		compile: []string{"gcc", "-fsanitize=undefined", "-fsanitize-undefined-trap-on-error"},
		run:     []string{"env", "./main"},
	}
	optimisedHost = chip{start: host.start, compile: []string{"gcc", "-O2"}, run: host.run}
	// The micro:bit has a Cortex-M0. It prints and stops by semihosting.
	microbit = chip{
		start: `static void call_host(int operation, const void *argument) {
    __asm__ volatile("mov r0, %0; mov r1, %1; bkpt 0xAB" : : "r"(operation), "r"(argument) : "r0", "r1", "memory");
}
static void put(char c) { call_host(3, &c); }
static void stop(void) { call_host(0x18, (void *)0x20026); }
int main(void);
static const struct { unsigned stack; int (*reset)(void); } vectors __attribute__((used, section(".vectors"))) = {0x20004000, main};
`,
		link:    "SECTIONS { .text 0 : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } }",
		compile: append(slices.Clone(cortexM0), "-Tlink", "-Wl,-e,main"),
		run:     []string{"qemu-system-arm", "-M", "microbit", "-display", "none", "-semihosting", "-kernel", "main"},
	}
	// The ATmega1284P has 16-bit ints, and RAM enough for the samples. The simulator stops when it sleeps.
	avr = chip{
		start: `#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/sleep.h>
static void send(char c) { UCSR0B = 1 << TXEN0; UDR0 = c; }
static void put(char c) { send(c); if (c == ' ' || c == ';') send('\n'); }
static void stop(void) { cli(); sleep_enable(); sleep_cpu(); }
`,
		compile: []string{"avr-gcc", "-mmcu=atmega1284p", "-Os"},
		run:     []string{"simavr", "-m", "atmega1284p", "-f", "16000000", "main"},
	}
)

const printer = `#include <stdint.h>
static __attribute__((noinline, unused)) void print(int32_t x) {
    put('#');
    for (int shift = 28; shift >= 0; shift -= 4) put("0123456789abcdef"[(uint32_t)x >> shift & 15]);
    put(' ');
}
`

func (c chip) need(t testing.TB) {
	t.Helper()
	need(t, c.compile[0], "--version")
	need(t, "which", c.run[0])
}

// build compiles a program, and returns the folder that holds it.
func (c chip) build(t testing.TB, source, calls string) string {
	dir := t.TempDir()
	save(t, dir, "link", c.link)
	save(t, dir, "main.c", fmt.Sprintf("%s%s%s\nint main(void) {\n%sstop();\nreturn 0;\n}\n", c.start, printer, source, calls))
	execute(t, dir, slices.Concat(c.compile, strictC, []string{"main.c", "-lgcc", "-o", "main"})...)
	return dir
}

// numbers runs a program, and returns what it printed before each semicolon.
func (c chip) numbers(t testing.TB, dir string) (lines [][]float64) {
	t.Helper()
	cmd := exec.Command("timeout", append([]string{"20"}, c.run...)...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%q: %v\n%.2000s", c.run, err, output)
	}
	var line []float64
	output = regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAll(output, nil)
	for _, word := range regexp.MustCompile(`#[0-9a-f]{8}|;`).FindAll(output, -1) {
		if bytes.Equal(word, []byte(";")) {
			lines, line = append(lines, line), nil
		} else {
			line = append(line, float64(int32(must(strconv.ParseUint(string(word[1:]), 16, 32)))))
		}
	}
	return lines
}

// check runs the firmware, whose outputs must be the reference's and whose self-tests must pass.
func (f *firmware) check(t *testing.T, c chip, first int) {
	t.Helper()
	lines := c.numbers(t, c.build(t, f.source.String(), f.calls.String()))
	if len(lines) != len(f.want) {
		t.Fatalf("got %d lines from sample %d on, want %d", len(lines), first, len(f.want))
	}
	for i, got := range lines {
		if want := append(f.want[i], 1); !slices.Equal(got, want) {
			t.Errorf("sample %d: got %v, want %v", first+i, got, want)
		}
	}
}
