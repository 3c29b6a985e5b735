// Package remote shares evaluations among machines, over NATS JetStream. It is
// there for the coppice command, and makes no promise to other programs.
//
// A [Coordinator], made by [Listen] or [Connect], runs jobs on its own cores
// and offers the rest to the workers that have joined it through [Worker.Serve].
// JetStream queues those jobs and redelivers the ones whose worker is gone. The
// queue is disposable: each coordinator starts with an empty one. The data, and
// whatever else is too large for a message, is fetched from its sender in chunks.
//
// A result is a pure function of its job, so a job may be done twice and the
// first result wins. For the same reason no fault of a worker ever becomes a
// result: the coordinator does such a job itself.
//
// Workers know only the standard losses. A run with a [fitness.Loss] of one's
// own needs a [fitness.Pool].
package remote
