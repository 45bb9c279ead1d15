//go:build !amd64 || purego

package cell

func shortNumberKernels(*numberForm) []kernel { return nil }

func dateKernels(*momentForm) []kernel { return nil }
