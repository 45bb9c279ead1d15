package memory

// DefaultBudget returns half of the memory that the machine, or the container, allows.
func DefaultBudget() int64 {
	const assumed = 4 << 30
	allowed := allowedMemory()
	if allowed <= 0 {
		allowed = assumed
	}
	return max(allowed/2, MinBudget)
}
