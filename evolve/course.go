package evolve

import (
	"math"
	"slices"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/persist"
)

// A lineage's short cycles tell designs apart, but one long cycle ends in better weights. A course
// is such a cycle. It runs beside the lineages, with one member's work in each generation.
const (
	// leastPiece keeps a piece of a course worth loading and scoring. Short generations save up for one.
	leastPiece = 125
	// A leader's course lasts a generation for every coursePerAge that the search has had, within these bounds.
	leastCourse, mostCourse, coursePerAge = 3, 12, 3
	// cutEnd is the share of its course in which an overgrown leader is cut back to its limit.
	cutEnd = 0.6
)

// studies is what one course did in a generation, and the trainees that it leaves.
type studies struct {
	outcome
	trainees []persist.Candidate
}

// trainee returns the one that is on a rung's course, or on the teacher's.
func (g *generation) trainee(rung int) (persist.Candidate, bool) {
	i := slices.IndexFunc(g.parents.Trainees, func(c persist.Candidate) bool { return c.Course.Rung == rung })
	if i < 0 {
		return persist.Candidate{}, false
	}
	return g.parents.Trainees[i], true
}

// stepsInQuota is how far a generation's work takes a trainee.
func (g *generation) stepsInQuota(trainee persist.Candidate) float64 {
	const steps = 1000
	return steps * g.quota / fitness.CycleWork(trainee.Network, steps)
}

// advance takes a trainee through the generation's piece of its course. A piece that fails is skipped.
func (g *generation) advance(trainee persist.Candidate, cost *outcome) (persist.Candidate, error) {
	course, earned := trainee.Course, g.stepsInQuota(trainee)
	every := int(math.Ceil(leastPiece / earned))
	if g.number%every != 0 {
		return trainee, nil
	}
	job := fitness.Job{
		Seed: derive(g.Settings.Seed, "course", g.number, course.Rung), Network: trainee.Network, Genes: trainee.Genes,
		Objective: g.Settings.Objective, KeepOff: true, Steps: int(earned * float64(every)), Urgency: g.quota * float64(every),
	}
	if left := course.Steps - course.Done; left < job.Steps+leastPiece {
		job.Steps = left
	}
	job.Piece = fitness.Piece{From: float64(course.Done) / float64(course.Steps), To: float64(course.Done+job.Steps) / float64(course.Steps)}
	if course.Rung != persist.TeachersRung {
		job.Teacher, job.Limit = g.teacherFor(trainee), pieceLimit(trainee.Size, g.Settings.limit(course.Rung), job.Piece)
	}
	result, err := g.evaluateCalmly(job, course.Rung)
	if err == nil && cost.count(result) {
		// In the middle of a course its scores mean little, so it keeps those that it came with.
		outlook := trainee.Outlook()
		trainee = newCandidate(job, result, g.number)
		trainee.HeldOut = outlook
	}
	course.Done += job.Steps
	trainee.Course = course
	return trainee, err
}

// pieceLimit takes a size down to a limit by equal factors. It is no limit for one that is there already.
func pieceLimit(size network.Size, limit fitness.Limit, piece fitness.Piece) fitness.Limit {
	if limit.Admits(size) {
		return fitness.Limit{}
	}
	if piece.To < cutEnd {
		excess := max(float64(size.By(limit.Measure))/float64(limit.Size), 1)
		limit.Size = int(float64(limit.Size) * math.Pow(excess, (cutEnd-piece.To)/(cutEnd-piece.From)))
	}
	return limit
}

// courseFor returns the generations that a leader's course would last, or zero if it needs none. A graph gains
// nothing from a long cycle, but one that a season has overgrown is cut back now and then, to keep the front moving.
func (g *generation) courseFor(leader persist.Candidate, limit fitness.Limit) int {
	const harvestEvery = 12
	switch {
	case leader.Network.Family() == network.Stack && g.freshImages():
		return min(max(leastCourse, g.number/coursePerAge), mostCourse)
	case g.number%harvestEvery == 0 && g.Settings.overgrowth(g.number) > 1 && !limit.Admits(leader.Size) && leader.Genes.Sharing.Values == 0:
		return leastCourse
	}
	return 0
}

// polish carries on a rung's course, or starts its leader on one. Only the archive sees the result.
func (g *generation) polish(rung int, members []*member) (done studies, err error) {
	trainee, found := g.trainee(rung)
	limit := g.Settings.limit(rung)
	if !found {
		trainee = g.leader(rung, members).Candidate
		generations := g.courseFor(trainee, limit)
		if generations == 0 {
			return done, nil
		}
		trainee.Course = persist.Course{Rung: rung, Steps: int(math.Ceil(g.stepsInQuota(trainee))) * generations}
	}
	trainee, err = g.advance(trainee, &done.outcome)
	if trainee.Course.Done < trainee.Course.Steps {
		done.trainees = append(done.trainees, trainee)
	} else if limit.Admits(trainee.Size) {
		trainee.Course = persist.Course{}
		done.children = append(done.children, trainee)
	}
	return done, err
}
