// Package method trains one network at a time, in the ways that a search is
// compared with: pruning, regrowth, fixed wirings and dense networks.
//
// A [Recipe] holds a method's settings. A trial follows one as a chain of jobs
// on the trainer that the search uses, and [Problem.Tune] spends a budget of
// work on trials to find the best. Neither sees a test row.
//
// The package makes no promise to code outside this module.
//
// # The rivals
//
// The convnets need images or signals, and a size in bytes. Both start from one design, in the manner of MobileNet. A
// 5×5 convolution has a stride of 2 where the image has 16 pixels a side or more. Two separable 3×3 blocks follow,
// with max pools that bring the grid down to six positions a side, and more blocks if that takes more. A depthwise
// kernel over the whole grid feeds the outputs. Weights have 4 bits, and 5 in the first layer. A signal gets windows
// of 9 and 7 steps. The cap on connections is the search's. This design and its rate were chosen on the validation
// rows of MNIST and Fashion-MNIST, at 1,000 and 2,000 bytes.
//
// Pruning goes down in stages that each halve the network. Each stage warms the rate up and anneals it again, and the
// smaller stages get more steps. rigl departs from its paper (Evci et al., 2020) for the sake of very sparse networks:
// it also regrows connections that lead nowhere, and averages the gradient over four tiles. By bytes it starts above
// its limit, since the wiring that it learns packs more tightly than a random one.
//
// # Tuning
//
// A rival's tuning is part of its work. It spends 38% on short trials that change one setting at a time, and repeats a
// change for as long as it helps. With fewer than about 25,000 training rows, which are soon learned by heart, it
// first tries ever shorter lengths. The rest goes to longer trials of the best settings or, once longer is no better,
// to more changes. A float trial returns the best of up to 20 checkpoints after its wiring is final, and the cell
// returns the best trial. A search returns the best of its archive. Checkpoints are chosen by the loss on the
// validation rows, and trials and champions by the metric. The test rows are scored once, when a cell is done.
package method
