package pack

// Flash is about the bytes of the table and of the code that reads it, on a Cortex-M0.
func (q *Quantised) Flash() int {
	code := 200 + 100*len(q.Graph.Regions()) + 100*len(q.Inputs.Forms)
	if q.Program.Mixer != nil {
		code += 350
	}
	if len(q.Program.Banks) > 0 {
		code += 850 + 100*len(q.Stack.Rows)
	}
	return q.Bytes + code
}

// RAM is about the bytes of stack that a prediction takes there.
func (q *Quantised) RAM() int {
	values := 2 * (q.Graph.Features + q.Program.Graph.Hidden())
	if mixer := q.Program.Mixer; mixer != nil {
		values = 2*values + 4*mixer.Block
	}
	return 210 + q.Stack.Cells + max(values, 4*(q.Stack.Sums+q.Stack.Gathered)+3*len(q.Program.Banks))
}
