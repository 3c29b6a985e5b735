package remote

import (
	"context"
	"flag"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
)

func TestMain(m *testing.M) {
	flag.Parse()
	if flag.Lookup("test.bench").Value.String() == "" {
		heartbeatEvery = 200 * time.Millisecond
	}
	m.Run()
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func load(t testing.TB, name string, seed uint64) *dataset.Data {
	data, err := dataset.Load(name, dataset.Reading{}, seed)
	check(t, err)
	return data
}

// newJob trains a network with one full hidden layer for a few steps.
func newJob(data *dataset.Data, hidden int, seed uint64) fitness.Job {
	random := rand.New(rand.NewPCG(seed, 0))
	net := &network.Network{
		Inputs: len(data.Schema.Encodings()), Hidden: make([]network.Unit, hidden),
		Outputs: make([]network.Unit, data.Schema.Outputs()), Gain: 1,
	}
	connect := func(unit *network.Unit, source network.Source) {
		weight := network.Weight{Value: float32(random.NormFloat64() / 10)}
		unit.Connections = append(unit.Connections, network.Connection{Source: source, Weight: weight})
	}
	for i := range net.Hidden {
		unit := &net.Hidden[i]
		unit.ID, unit.Depth, unit.Activation = network.ID(i+1), 1, network.Tanh
		for input := range net.Inputs {
			connect(unit, network.Source{Index: int32(input)})
		}
		for output := range net.Outputs {
			connect(&net.Outputs[output], network.Source{Owner: unit.ID})
		}
	}
	return fitness.Job{Seed: seed, Network: net, Genes: fitness.DefaultGenes(fitness.Adam), Steps: 10}
}

// notes collects what a coordinator or a worker tells its user.
type notes struct {
	mutex sync.Mutex
	lines []string
}

func (n *notes) add(line string) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	n.lines = append(n.lines, line)
}

func (n *notes) count(words string) int {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	return len(slices.DeleteFunc(slices.Clone(n.lines), func(line string) bool { return !strings.Contains(line, words) }))
}

func (n *notes) await(t testing.TB, words string) {
	t.Helper()
	eventually(t, words, func() bool { return n.count(words) > 0 })
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited a minute for: %s", what)
		}
	}
}

// rig is a coordinator on loopback.
type rig struct {
	*Coordinator
	notes
	t     testing.TB
	close func()
}

func newRig(t testing.TB, options Options) *rig {
	return openRig(t, options, func(options Options) (*Coordinator, error) { return Listen(Address{host: "127.0.0.1"}, options) })
}

func openRig(t testing.TB, options Options, open func(Options) (*Coordinator, error)) *rig {
	t.Helper()
	r := &rig{t: t}
	options.Notify = r.add
	if options.JoinFile == "" {
		options.JoinFile = filepath.Join(t.TempDir(), "run.join")
	}
	var err error
	r.Coordinator, err = open(options)
	check(t, err)
	r.close = sync.OnceFunc(r.Close)
	t.Cleanup(r.close)
	return r
}

// testWorker is a worker in this process.
type testWorker struct {
	*service
	notes
	stop  context.CancelFunc
	ended chan error
	// quit stops it and waits until it has left.
	quit func()
}

// startWorker starts a worker with one core, once alter has had its way with it.
func (r *rig) startWorker(name string, alter func(*testWorker)) *testWorker {
	join, err := readJoin(r.options.JoinFile)
	check(r.t, err)
	h := &testWorker{ended: make(chan error, 1)}
	h.service, err = newService(Worker{Join: join, Cores: 1, Notify: h.add})
	check(r.t, err)
	var ctx context.Context
	ctx, h.stop = context.WithCancel(context.Background())
	h.self.Name = name
	if alter != nil {
		alter(h)
	}
	var serving sync.WaitGroup
	serving.Go(func() { h.ended <- h.serve(ctx) })
	h.quit = func() {
		h.stop()
		serving.Wait()
	}
	r.t.Cleanup(h.quit)
	return h
}

// stuck makes a worker that stays alive but finishes nothing. It reports each job that it takes or drops.
func stuck(h *testWorker) {
	h.evaluate = func(ctx context.Context, _ *dataset.Data, _ fitness.Job) (fitness.Result, error) {
		h.add("took a job")
		<-ctx.Done()
		h.add("dropped a job")
		return fitness.Result{}, ctx.Err()
	}
}

// expectAsLocal evaluates jobs side by side, and compares each result with that of this process.
func (r *rig) expectAsLocal(data *dataset.Data, jobs ...fitness.Job) {
	r.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	evaluator := r.Evaluator(data)
	var all sync.WaitGroup
	for _, job := range jobs {
		all.Go(func() {
			got, err := evaluator.Evaluate(ctx, job)
			want, _ := fitness.Local{Data: data}.Evaluate(ctx, job)
			got.CPUSeconds, got.StepSeconds = want.CPUSeconds, want.StepSeconds
			if err != nil || want.Failure != "" || !reflect.DeepEqual(encodeResult(got), encodeResult(want)) {
				r.t.Errorf("job %d: error %v, loss %v; here, failure %q, loss %v", job.Seed, err, got.Validation.Loss, want.Failure, want.Validation.Loss)
			}
		})
	}
	all.Wait()
}

func (r *rig) expectCounts(want map[string]int) {
	r.t.Helper()
	if got := r.Evaluator(nil).Evaluations(); !reflect.DeepEqual(got, want) {
		r.t.Errorf("evaluations %v, want %v", got, want)
	}
}
