package evolve_test

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/coppice/coppice/evolve"
	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/fitness/dataset"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

// recorded has a search keep every job that it asks for.
func recorded(search *evolve.Search) *[]fitness.Job {
	var mutex sync.Mutex
	var jobs []fitness.Job
	evaluator := search.Evaluator
	search.Evaluator = evaluatorFunc(func(ctx context.Context, job fitness.Job) (fitness.Result, error) {
		mutex.Lock()
		jobs = append(jobs, job)
		mutex.Unlock()
		return evaluator.Evaluate(ctx, job)
	})
	return &jobs
}

func isTaught(job fitness.Job) bool { return job.Teacher != nil }

// stripes are noisy images whose class is the column that is a little brighter, which any warp moves.
func stripes(t *testing.T, rows int) *dataset.Data {
	t.Helper()
	const side = 6
	random := rand.New(rand.NewPCG(1, 1))
	images, classes := make([][]float64, rows), make([]string, rows)
	for row := range images {
		classes[row] = fmt.Sprint("column ", row%side)
		for pixel := range side * side {
			images[row] = append(images[row], float64(random.IntN(150)))
			if pixel%side == row%side {
				images[row][pixel] += 100
			}
		}
	}
	return fromRows(t, "stripes", images, classes, dataset.Reading{Shape: "6x6"})
}

func TestImagesAreDistortedUnlessTheUserSaysOtherwise(t *testing.T) {
	digits := load(t, "digits")
	for name, edit := range map[string]func(*evolve.Settings){
		"":             func(*evolve.Settings) {},
		"no geometry":  func(s *evolve.Settings) { s.Geometry = evolve.Off },
		"plain shifts": func(s *evolve.Settings) { s.Objective.Augment = 1 },
		"turned off":   func(s *evolve.Settings) { s.AutoAugment = evolve.Off },
	} {
		search := newSearch(t, digits, 2, func(s *evolve.Settings) { s.Sizes, s.CycleSteps = []int{50}, 50; edit(s) })
		jobs := recorded(search)
		evolveTo(t, search, nil, 1)
		distorted := slices.ContainsFunc(*jobs, func(job fitness.Job) bool { return job.Genes.Distortions != fitness.Distortions{} })
		if distorted != (name == "") || (search.Settings.Teacher == evolve.On) != distorted {
			t.Errorf("%q: distorted is %v, and the teacher %s", name, distorted, search.Settings.Teacher)
		}
	}
}

func TestDistortionsThatMoveTheClassesAreDropped(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	for _, family := range []network.Family{network.Graph, network.Stack} {
		search := newSearch(t, stripes(t, 5000), 2, func(s *evolve.Settings) {
			s.Sizes, s.SizeBy, s.CycleSteps, s.Families, s.Teacher = []int{250}, network.ByBytes, 300, []network.Family{family}, evolve.Off
		})
		state := evolveTo(t, search, nil, 16)
		if leader := state.Rungs[0][0]; leader.Genes.Distortions.Share > 0 || best(state).Test.Score.Accuracy < 0.95 {
			t.Errorf("%s: the leader has %+v, and the best accuracy is %v", family, leader.Genes.Distortions, best(state).Test.Score.Accuracy)
		}
	}
}

func TestOnlyABetterTeacherTeaches(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	search := newSearch(t, load(t, "digits"), 2, func(s *evolve.Settings) { s.Sizes, s.CycleSteps = []int{60}, 100 })
	state := *evolveTo(t, search, nil, 0)
	for _, loss := range []float64{0.01, 5} {
		teacher := state.Rungs[0][0]
		teacher.Validation.Loss, teacher.Course = loss, persist.Course{Rung: persist.TeachersRung, Steps: 1, Done: 1}
		state.Teacher = &teacher
		withTeacher := *search
		jobs := recorded(&withTeacher)
		if next := evolveTo(t, &withTeacher, &state, 2); slices.ContainsFunc(*jobs, isTaught) != (loss < 1) || next.Failures > 0 {
			t.Errorf("a teacher with the loss %v taught: %v; the failures are %v", loss, loss > 1, next.Reasons)
		}
	}
}

func TestTeachersCoursesAndRacesAreTheSameWhateverTheWorkersAndStops(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	data := load(t, "digits")
	edit := func(s *evolve.Settings) {
		s.Sizes, s.SizeBy, s.CycleSteps, s.Families = []int{130}, network.ByBytes, 4000, []network.Family{network.Stack}
	}
	unbroken := newSearch(t, data, 2, edit)
	jobs := recorded(unbroken)
	whole := evolveTo(t, unbroken, nil, 26)
	var pieced *persist.State
	for i, generation := range []int{2, 9, 17, 26} {
		pieced = evolveTo(t, newSearch(t, data, 1+4*(i%2), edit), pieced, generation)
	}
	if pieced.Digest() != whole.Digest() || whole.Failures > 0 {
		t.Errorf("got the digests %s and %s, and the failures %v", whole.Digest(), pieced.Digest(), whole.Reasons)
	}
	for name, did := range map[string]func(fitness.Job) bool{
		"taught": isTaught, "judged by its fit": func(job fitness.Job) bool { return job.JudgeByFit },
		"the end of a leader's course": func(job fitness.Job) bool { return job.Piece.To == 1 && job.Network.Bits < network.MostBits },
	} {
		if !slices.ContainsFunc(*jobs, did) {
			t.Errorf("no job was %s", name)
		}
	}
}

func TestTheFrontCanMoveWhileASeasonLasts(t *testing.T) {
	skipIfShort(t)
	search := newSearch(t, load(t, "spirals"), 2, func(s *evolve.Settings) {
		s.Sizes, s.Members, s.CycleSteps, s.Families = []int{40}, 2, 300, []network.Family{network.Graph}
	})
	// With an empty archive, whatever fits the limit shows.
	overgrown := *evolveTo(t, search, nil, 35)
	overgrown.Archive = nil
	state := evolveTo(t, search, &overgrown, 40)
	if leader := state.Rungs[0][0].Size.Connections; leader <= 40 || len(state.Archive) != 1 || state.Archive[0].Size.Connections > 40 {
		t.Errorf("the leader has %d connections, and the archive %d networks", leader, len(state.Archive))
	}
}

func TestARandomSearchDrawsDesignsAndChangesNone(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	search := newSearch(t, load(t, "digits"), 2, func(s *evolve.Settings) {
		s.Sizes, s.SizeBy, s.CycleSteps, s.RandomSearch, s.Teacher = []int{300}, network.ByBytes, 100, true, evolve.Off
		s.Families = []network.Family{network.Stack}
	})
	jobs := recorded(search)
	state := evolveTo(t, search, nil, 18)
	for _, name := range []string{"stride", "bank_kind", "add_bank", "bits", "genes", "distortions", "crossover"} {
		if state.Mutations[name].Tried > 0 {
			t.Errorf("it tried %s", name)
		}
	}
	untrained := slices.DeleteFunc(*jobs, func(job fitness.Job) bool { return job.Network.Banks[0].Channels[0].Weights[0].Moment != 0 })
	if len(untrained) != 3*8 {
		t.Errorf("three races drew %d designs", len(untrained))
	}
}

func TestOnlyALargeGraphOnFreshImagesCalmsDown(t *testing.T) {
	for _, c := range []struct {
		size    int
		augment evolve.Switch
		calms   bool
	}{{2000, evolve.On, true}, {500, evolve.On, false}, {2000, evolve.Off, false}} {
		search := newSearch(t, load(t, "digits"), 1, func(s *evolve.Settings) {
			s.Sizes, s.Members, s.CycleSteps, s.Families = []int{c.size}, 1, 50, []network.Family{network.Graph}
			s.AutoAugment, s.Teacher = c.augment, evolve.Off
		})
		jobs := recorded(search)
		gene := evolveTo(t, search, nil, 20).Rungs[0][0].Genes.Rate
		lowest := slices.MinFunc(*jobs, func(a, b fitness.Job) int { return cmp.Compare(a.Genes.Rate, b.Genes.Rate) }).Genes.Rate
		if first := (*jobs)[0].Genes.Rate; gene != first || (lowest < 0.7*gene) != c.calms {
			t.Errorf("%+v: the rate went from %v down to %v, and the gene is %v", c, first, lowest, gene)
		}
	}
}
