// Package fitness trains one candidate on data and scores it.
//
// A [Job] is one cycle of training. Every weight has a threshold, learned in
// the same backward pass, and is on while its magnitude exceeds it. A common
// pressure on the thresholds takes the network down to the job's size limit;
// then the gates freeze and what is left is fine-tuned.
//
// [Local] evaluates jobs in this process and [Pool] bounds how many run at
// once. A [Result] depends only on the job, the data and the numeric path,
// which [Fingerprint] identifies. Its cost is counted as work, never timed.
package fitness
