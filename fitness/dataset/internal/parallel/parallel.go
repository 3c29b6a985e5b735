// Package parallel spreads the stages of loading over the cores. No result may depend on how many there are.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls do for every number below n, several at once.
func Each(n int, do func(i int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				do(i)
			}
		})
	}
	workers.Wait()
}

// EachColumn visits some columns of a table, several at once. Their cells are valid until
// visit returns. It gathers neighbours together, since a row's cells come from memory by the line.
func EachColumn(rows [][]float32, columns []int, visit func(column int, cells []float32)) {
	// Long tables take fewer at a time, so that the copies stay small beside the table.
	const mostTogether, mostCells = 16, 2 << 20
	together := max(min(mostTogether, mostCells/max(len(rows), 1), len(columns)/2), 1)
	var spare sync.Pool
	spare.New = func() any { return new(make([]float32, together*len(rows))) }
	Each((len(columns)+together-1)/together, func(i int) {
		some, cells := columns[i*together:min((i+1)*together, len(columns))], spare.Get().(*[]float32)
		defer spare.Put(cells)
		for r, row := range rows {
			for k, column := range some {
				(*cells)[k*len(rows)+r] = row[column]
			}
		}
		for k, column := range some {
			visit(column, (*cells)[k*len(rows):][:len(rows)])
		}
	})
}
