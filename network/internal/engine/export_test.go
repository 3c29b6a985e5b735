package engine

// Blocks lets tests see how many dense blocks Compile found.
func (e *Engine) Blocks() int { return len(e.stages) - 1 }
