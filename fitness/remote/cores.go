package remote

// Cores returns how many jobs can run at once, here and on the workers that are present.
func (c *Coordinator) Cores() int {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.options.Cores + c.remoteCores
}
