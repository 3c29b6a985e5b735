package export

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/networktest"
	"github.com/coppice/coppice/network/pack"
)

var fit = flag.String("fit", "", "measure many networks, and write their parts to this `file` for testdata/fit_memory.py")

var fitSignals = flag.Bool("signals", false, "with -fit, measure networks behind front ends")

// memorySample draws any kind of network: as it comes, cut down to a few connections, or like the
// winner of a search. Odd numbers give quantised ones, and those below zero signals.
func memorySample(number int) *network.Model {
	if number < 0 {
		model, _ := signalModel(-number)
		return model
	}
	rng := rand.New(rand.NewPCG(uint64(number), 4))
	quantised := number%2 == 1
	options := networktest.Options{Quantised: quantised, Outputs: rng.IntN(3)}
	switch style := rng.IntN(20); {
	case style < 2 && quantised:
		return separable(rng, true)
	case style < 6 && quantised:
		options.Kind = networktest.Stacked
	case style == 6:
		model := layered(rng, 1+rng.IntN(30), 1+rng.IntN(200), 1+rng.IntN(30), 10)
		model.Network.Bits = number % 2 * (2 + rng.IntN(7))
		return model
	case style == 7:
		options.Kind, options.Inputs = networktest.Mixed, 1+rng.IntN(1<<rng.IntN(8))
	}
	model := networktest.RandomModel(rng, options)
	if share := rng.Float64(); rng.IntN(3) == 0 {
		for unit := range model.Network.Units() {
			unit.Connections = slices.DeleteFunc(unit.Connections, func(network.Connection) bool { return rng.Float64() > share*share })
		}
	}
	if !quantised {
		restyle(rng, model.Network, rng.IntN(4))
		if rng.IntN(2) == 0 {
			for unit := range model.Network.Units() {
				unit.Activation = network.ReLU * network.Activation(min(unit.ID, 1))
			}
			for i := range model.Network.Groups {
				model.Network.Groups[i].Activation = min(model.Network.Groups[i].Activation, network.ReLU)
			}
		}
		model.Ranges = slices.Repeat([]network.Range{{Low: -8, High: 8}}, len(model.Network.Lower(nil).Sums()))
	}
	return model
}

func measureSample(t *testing.T, number int) (*Integer, measured) {
	model := memorySample(number)
	n := must(NewInteger(model))
	return n, measure(t, n, networktest.RandomRows(rand.New(rand.NewPCG(1, 1)), &model.Schema, 1)[0])
}

// The samples here are not among those that the parts were fitted to.
func TestReportedMemoryIsJustAboveTheMeasured(t *testing.T) {
	microbit.need(t)
	t.Parallel()
	for i := range 36 {
		number, room := 100000+i, 128
		if i >= 24 {
			number, room = -number, 176
		}
		n, m := measureSample(t, number)
		flash, ram := n.Memory()
		for name, pair := range map[string][2]int{"flash": {flash, m.flash}, "RAM": {ram, m.ram}} {
			if over := pair[0] - pair[1]; over < 0 || over > max(room, pair[1]*15/100) {
				t.Errorf("sample %d: %d bytes of %s are reported, and %d measured", number, pair[0], name, pair[1])
			}
		}
		helpers := `__aeabi_[fd]`
		if n.program.Quantised() {
			helpers = `__aeabi_`
		}
		if regexp.MustCompile(helpers).MatchString(m.symbols) {
			t.Errorf("sample %d links helpers:\n%s", number, m.symbols)
		}
	}
}

func TestMeasureSamplesToFit(t *testing.T) {
	if *fit == "" {
		t.Skip("only with -fit")
	}
	file := must(os.Create(*fit))
	defer file.Close()
	first, end := 0, 2700
	if *fitSignals {
		first, end = -400, 0
	}
	for number := first; number < end; number++ {
		n, m := measureSample(t, number)
		for _, line := range []struct {
			pack.Need
			Measured int
		}{{n.table.Flash(), m.flash}, {n.table.RAM(), m.ram}} {
			fmt.Fprintf(file, "%s\n", must(json.Marshal(line)))
		}
	}
}

// meter paints the stack and starts the chip's timer, makes one prediction, and
// prints how much paint is gone and the ticks that passed.
const meter = `
void classify(const void *in, int32_t *out);
static const %s row[] = {%s};
static void measure(void) {
    volatile uint32_t *timer = (volatile uint32_t *)0x40008000, *top, *p;
    int32_t out[%d];
    __asm__ volatile("mov %%0, sp" : "=r"(top));
    for (p = (uint32_t *)0x20000000; p < top; p++) *p = 0xC0FFEE11;
    timer[0x508 / 4] = 3, timer[0x510 / 4] = 0, timer[0] = 1;
    classify(row, out);
    timer[0x40 / 4] = 1;
    for (p = (uint32_t *)0x20000000; *p == 0xC0FFEE11;) p++;
    print(4 * (int32_t)(top - p)), print((int32_t)timer[0x540 / 4]), put(';');
}
`

type measured struct {
	flash, ram, instructions int
	symbols                  string
}

// measure links a model alone for its flash, and then runs the same object on a row.
func measure(t testing.TB, n *Integer, row []float32) (m measured) {
	dir := t.TempDir()
	save(t, dir, "model.c", rendered(t, func(w io.Writer) error { return n.WriteC(w, DefaultName) })+
		"void classify(const coppice_input *in, int32_t *out) { coppice_predict(in, out); }\n")
	execute(t, dir, slices.Concat(cortexM0, strictC, []string{"-c", "model.c"})...)
	execute(t, dir, append(slices.Clone(cortexM0), "-Wl,-e,classify", "model.o", "-lgcc", "-o", "alone")...)
	m.flash = must(strconv.Atoi(strings.Fields(execute(t, dir, "arm-none-eabi-size", "alone"))[9]))
	m.symbols = execute(t, dir, "arm-none-eabi-nm", "-P", "-t", "d", "alone")

	counter := counting(dir + "/model.o")
	source := fmt.Sprintf(meter, inputType(n.program), joined(n.program.Integers(row)), n.model.Schema.Outputs())
	numbers := counter.numbers(t, counter.build(t, source, "measure();"))[0]
	m.ram, m.instructions = int(numbers[0]), int(instructionsIn(numbers[1]))
	return m
}

// counting is a micro:bit on which each instruction takes 64 ns. Its timer ticks every 62.5.
func counting(objects ...string) chip {
	counter := microbit
	counter.compile, counter.run = slices.Concat(microbit.compile, objects), append(slices.Clone(microbit.run), "-icount", "shift=6")
	return counter
}

func instructionsIn(ticks float64) float64 { return math.Round(ticks * 62.5 / 64) }

func joined(numbers []int32) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(numbers), "[]"), " ", ", ")
}
