package pack

import "github.com/coppice/coppice/network/internal/program"

// WidestTake is how many bits a reader loads at once, and so the most of a connection.
const WidestTake = 16

// Quantised is the table of a quantised network, with all that its reader has to
// know beforehand. No width in it depends on a trained value.
type Quantised struct {
	Program *program.Program
	// Table holds the banks' descriptors and their data. From the byte FieldsAt
	// come the fields of the inputs, the mixer and the units.
	Table           []byte
	Bytes, FieldsAt int

	Inputs InputFields
	Stack  Stack
	Graph  GraphFields
}

// PackQuantised rounds and packs the quantised program of a trimmed network.
func PackQuantised(lowered *program.Program) *Quantised { return packQuantised(lowered, true) }

func packQuantised(lowered *program.Program, storing bool) *Quantised {
	q := &Quantised{Program: lowered.Quantise()}
	q.Inputs.plan(lowered)
	q.Stack.plan(lowered.Banks)
	q.Graph.plan(q)
	q.encodeFields(&stream{ranging: true})
	s := &stream{storing: storing}
	q.Stack.encode(s)
	q.FieldsAt = s.bits / 8
	q.encodeFields(s)
	s.raw(0, -(s.bits-8*q.FieldsAt)&(WidestTake-1))
	q.Table, q.Bytes = s.bytes, s.bits/8
	return q
}

// Fields lists those of the inputs and the runs.
func (q *Quantised) Fields() []Field {
	fields := q.Inputs.fields()
	for _, region := range q.Graph.Regions() {
		fields = append(fields, region.Count, region.Start())
	}
	return fields
}

func (q *Quantised) encodeFields(s *stream) {
	q.Inputs.encode(s, q.Program.Input)
	if mixer := q.Program.Mixer; mixer != nil {
		for _, weight := range mixer.Weights.Run {
			s.level(weight.Level, mixer.LevelBits())
		}
	}
	q.Graph.encode(s, q.Program.Graph)
}
