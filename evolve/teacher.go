package evolve

import (
	"slices"

	"github.com/coppice/coppice/fitness"
	"github.com/coppice/coppice/network"
	"github.com/coppice/coppice/network/wire"
	"github.com/coppice/coppice/persist"
)

// A distorted image may no longer show its class, so a large network labels it. That teacher takes
// courses, each twice as long as the last, and pupils hear of it only as each of those ends.
const (
	firstCourse, lastCourse = 4000, 128_000
	// A teacher must be this many margins ahead of a pupil.
	teacherLead = 4
	// One with at most this share of every pupil's loss takes no more courses, until they catch up.
	farAhead = 0.65
)

// school carries on the teacher's course. It returns the teacher that the next generation has.
func (g *generation) school() (done studies, teacher *persist.Candidate, err error) {
	teacher = g.parents.Teacher
	if g.Settings.Teacher != On {
		return done, nil, nil
	}
	trainee, found := g.trainee(persist.TeachersRung)
	pupils := slices.Concat(g.parents.Rungs...)
	isClose := func(pupil persist.Candidate) bool {
		return teacher == nil || teacher.Validation.Loss > farAhead*pupil.Outlook()
	}
	switch course := &trainee.Course; {
	case !found:
		trainee.Network, trainee.Genes = g.untaught(), g.suited(fitness.DefaultGenes(fitness.Adam), 0, network.Stack)
		*course = persist.Course{Rung: persist.TeachersRung, Steps: firstCourse}
	case course.Done < course.Steps:
	case course.Steps < lastCourse && slices.ContainsFunc(pupils, isClose):
		course.Done, course.Steps = 0, 2*course.Steps
	default:
		return studies{trainees: []persist.Candidate{trainee}}, teacher, nil
	}
	trainee, err = g.advance(trainee, &done.outcome)
	done.trainees = append(done.trainees, trainee)
	ended := trainee.Course.Done == trainee.Course.Steps && trainee.Validation.Rows > 0
	if ended && (teacher == nil || g.behind(teacher.Validation.Loss, trainee.Validation.Loss, 1)) {
		teacher = &trainee
		teacher.Born = g.number
		if slices.ContainsFunc(pupils, func(pupil persist.Candidate) bool { return g.leads(teacher, pupil) }) {
			done.work += fitness.LabellingWork(teacher.Network, g.Data)
		}
	}
	return done, teacher, err
}

func (s *Search) leads(teacher *persist.Candidate, pupil persist.Candidate) bool {
	return teacher != nil && s.behind(pupil.Outlook(), teacher.Validation.Loss, teacherLead)
}

// welcomeTeacher gives distortions back to the members that a new teacher leads. What harmed them under their own labels may now help.
func (g *generation) welcomeTeacher(members []*member) {
	for _, m := range members {
		if teacher := g.parents.Teacher; g.leads(teacher, m.Candidate) && teacher.Born == g.number-1 && m.Genes.Distortions.Share == 0 {
			m.Genes.Distortions, m.Genes.Dropout, m.arrived = g.Settings.Distortions(&g.Data.Schema), g.Settings.Training.Dropout, true
		}
	}
}

// teacherFor returns the teacher as a job holds it, or nil if a pupil has nothing to learn from it.
func (g *generation) teacherFor(pupil persist.Candidate) []byte {
	if pupil.Genes.Distortions.Share == 0 || !g.leads(g.parents.Teacher, pupil) {
		return nil
	}
	return g.teacher()
}

// encodeTeacher leaves out what only training needs.
func encodeTeacher(teacher *persist.Candidate) []byte {
	net := teacher.Network.Clone()
	for _, weight := range net.Weights() {
		weight.Moment, weight.Threshold = 0, 0
	}
	return wire.Append(wire.Marshal(nil), net)
}

// needsLabels reports whether no member of a rung has had warps like these, so that the teacher has yet to label them.
func (g *generation) needsLabels(rung int, d fitness.Distortions) bool {
	return !d.SameWarps(g.Settings.Distortions(&g.Data.Schema)) &&
		!slices.ContainsFunc(g.parents.Rungs[rung], func(other persist.Candidate) bool { return d.SameWarps(other.Genes.Distortions) })
}
