//go:build !amd64 || purego

package cell

func (*numberForm) simdKernels() []kernel { return nil }

func (*momentForm) simdKernels(bool) []kernel { return nil }
