// Package run carries out searches that can be stopped, killed and resumed. It
// is the front door for searching from Go.
//
// Search takes a Plan and returns a Snapshot, from which Front and Model give
// the winners. Given a path it keeps a run file, exactly as the coppice command
// does, and calling it again continues the run. Read returns the Snapshot of a
// file without the data, even while a search is writing it.
//
// A Session is the same in steps, for callers that show progress or that keep
// several searches in one file:
//
//	Open → Begin → Run → Close
//
// While Run lasts, the session commits about once a second the latest whole
// generation of each search, with a journal of the evaluations finished since.
// A generation that was cut short is replayed, and the journal answers the jobs
// that it has seen. Results never depend on where a run was interrupted.
package run
