// Package split is the third step of loading data. It decides which rows are held out
// for validation and test, so that their score is the one that new data will get.
//
// Choose looks for what ties rows together: a column of groups, a column of
// times, or a likeness between neighbours. It returns a Plan, which depends on
// the data alone. Plan.Divide then deals the rows out by a seed.
//
// Every test of the data runs on a few thousand pairs of rows, so choosing costs
// little beside reading.
//
// # Groups
//
// A column is one of groups if its values repeat and one of these holds, even if it is under --ignore. The
// correlations are between rows that share a value, in their targets or in their other inputs.
//
//   - Names a person: subject, patient_id, speaker, user: Always. A subject that holds words needs a correlation of
//     0.2.
//   - Names a thing: device, machine, session, recording, id: With a correlation of 0.2.
//   - Is another identifier, such as store_id: With six values and a correlation of 0.4, or 0.7 in the inputs.
//   - Holds codes such as K17, under any name: With six values and a correlation of 0.4 in the inputs, or 0.7 in both.
//   - Holds anything else: With twelve values, within each of which rows are nearly alike.
//
// Familiar kinds, such as mobile and desktop or maths and physics, are categories under any of those names. A thing
// with under six other words, such as lathe, mill and drill, could be either, so Coppice stops and asks for --group.
//
// The column is no input, and neither are finer groups within it. Where sessions lie within subjects, the subjects are
// used, if they can be split. That takes three groups, or two with --test, and a group of every class must be left for
// training. If there are too few, a note says that the scores may not hold for a new one. Rows with no value are one
// group.
//
// # Time
//
// A column of times holds dates, or numbers under a name such as time, timestamp, day or frame, with at least eight
// values. Dates of birth do not count. It decides the split if the file follows it and neighbours have a correlation
// of 0.3 in their targets or 0.5 in their inputs. In a shuffled file, both must be strong. A table that merely has a
// date, sorted or not, is split at random.
//
//   - The first 60% of the rows are for training. The rest is cut in four: validation, test, validation and test. So a
//     network is not chosen on one spell alone, such as a weekend. Each side has just one span if there are under 100
//     times, if windows are few for their overlap, or if the classes were recorded in turn.
//   - The cuts move if that gives each side its share of every class, and rows of one time stay together.
//   - Each cut has a gap, as long as it takes rows to become half as alike, up to 1% of them.
//   - The time stays an input, unless the classes were recorded in turn, each up to three times. Then it would only
//     give the class away.
//   - Where the latest rows would lack a class for that reason, the last rows of each class are held out instead.
//   - Columns such as year, month, day and hour tell one time together, also under --order day.
//   - A time that starts again, as it does in each recording, marks stretches.
//
// Numbers that tick on evenly through 100 rows or more, while class follows class, may be a time under another name.
// In a file with no header they are taken for one. Otherwise Coppice stops and asks.
//
// The test score describes the end of the log. Where sensors go on drifting, later days can score much lower, so check
// the model on new rows with eval.
//
// # Neighbours
//
// With no such column, rows still count as a log in two cases. They may be overlapping windows, in which each row
// repeats the values of the last a few columns on. Or many neighbours may be nearly alike: within a fifth of the usual
// distance between rows of one class. Noisy inputs are passed over if most are smooth and the target follows its
// neighbours too. Being sorted by class, by the target or by an input does not count.
//
// A stretch ends where the rows jump. With at least six stretches, and three for each class, whole stretches are dealt
// out as groups are. Otherwise the last rows are held out, as in a split by time. With one recording of each class, no
// split can tell whether a model has learned the class or the recording.
package split
