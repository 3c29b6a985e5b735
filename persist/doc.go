// Package persist keeps a run in one bbolt file: typed records in, typed
// records out.
//
// Read returns the Contents of a file, verified in full, even while a search
// is writing it. A Writer holds a run for one process and commits Contents
// atomically, encoding only what is new. Salvage finds what is left of a
// damaged file. WriteFile writes any other file whole or not at all.
//
// A Writer recognises what it has already stored by address, so nothing that
// has been handed to it may change.
//
// The package makes no promise: its names may change. Read runs with evolve/run.
//
// # Records
//
// The bucket coppice holds records under ascending 8-byte big-endian numbers. The last is the index, and its number is
// the bucket's sequence. The nested bucket spare holds a second copy of the header.
//
// Each record is a frame, whose layout is the same in every version. Numbers in frames are little-endian.
//
//   - 8: \x89coppice.
//   - 16: The record's hash: the start of the SHA-256 of all that follows.
//   - 1: Format version.
//   - 1: Kind.
//   - 4: Length of the payload.
//   - Payload: one CBOR value, then a network if the record has one.
//
// The CBOR value is a map. docs/stored-keys.txt lists every key of every record, with its type.
//
//   - i: index. The commit's number; progress (where the data is, version, times, workers, baselines, why it stopped);
//     each search's counters; the hash of every other record.
//   - h: header. search or study, the schema, the split, every setting as JSON, those that the user chose, and the
//     outlines of a few test signals.
//   - a: An ancestor. Null, and then a network that the run was founded from.
//   - m: member. A member of a rung, a trainee on a course or the teacher: network, genes, size and validation score.
//   - c: champion. A member of the archive: a candidate with its test assessment, the ranges of its values and the
//     importance of its columns. If it has learned from the validation rows, also the network that it was before.
//   - r: result. An evaluation finished since the last whole generation. The index lists these by their jobs' seeds.
//   - p: point. A generation in the history: the front's score at each size, and the genes of each rung's best member.
//   - s: cell. A part of a study, finished or as far as it has come, with its name, the commit that wrote it and its
//     detail as JSON.
//
// A search has one entry, search, among the index's searches. A study has one for each part in progress.
//
// # Networks
//
// A network, as network/wire writes it, is its outline in CBOR, with every list of weights empty, and then those lists
// in order: the mixer's layers, each bank's channels, each group's taps, each hidden unit's connections, each
// output's. A list is a 32-bit count and its items.
//
//   - Weight: 14. Value, threshold and mean squared gradient as float32; tie as uint16.
//   - Connection: 22. Owner as uint32, index as int32, then a weight.
//
// # Writing
//
//   - A checkpoint is one transaction. It adds the new records and an index, and deletes those that the index does not
//     name. An empty transaction follows, so that both of bbolt's meta pages describe it.
//   - The file is open only during a checkpoint, so readers get their turn. They copy it and close it.
//   - RUN.lock is locked for as long as a search runs. One left by a kill means nothing, and may be removed.
//   - A whole file is written as .RUN.tmp and renamed into place when a run is created or continued, when most of the
//     file has become free space, and when a reader will not let go. So the folder must be writable, with room for a
//     second copy.
//   - No state of a random generator is stored: every stream is derived from the seed and the generation.
//
// The history keeps up to 128 evenly spaced generations, and eight from each doubling before that, so the file's size
// follows the populations and not the length of the run.
//
// # Reading
//
// A reader checks the file's length, that bbolt's pages form a tree, every record's hash and version, and that every
// record in the index is there. It then checks that the records fit together: that each network is valid and suits the
// schema, and that the rungs are those of the settings. coppice salvage ignores the pages: it searches the bytes for
// frames.
//
// # Version 1
//
// Coppice reads and salvages runs of version 1, and reading changes nothing in them. Resuming one writes it afresh as
// version 2 and renames that into place, so a kill leaves either the old file or the new. The run keeps its digest,
// its split and its encoding.
//
// Version 1 has the same frames and networks. Its keys are capitalised and have no underscores, as in TrainRows.
// version1.go alone knows of it, and the tests open files that it wrote.
//
// # Adding a stored field
//
// 1. Give the field a key in a cbor or json tag, with omitzero, so that runs without it keep their digests. 2. Run go
// test ./persist -run Layout -update, which adds the key to docs/stored-keys.txt.
//
// That test fails when a field has no key, and when a key changes its name or its type. The Go name of a field never
// reaches a file. Once a version is released, any change to its keys needs a new version, and a function that reads
// the old one.
package persist
