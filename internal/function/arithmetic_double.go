package function

import "mrsql/internal/vector"

func addDoubles(out *vector.Vector, args []*vector.Vector) {
	result, a, b := floatOperands(out, args)
	for i := range result {
		result[i] = a[i] + b[i]
	}
}

func subtractDoubles(out *vector.Vector, args []*vector.Vector) {
	result, a, b := floatOperands(out, args)
	for i := range result {
		result[i] = a[i] - b[i]
	}
}

func multiplyDoubles(out *vector.Vector, args []*vector.Vector) {
	result, a, b := floatOperands(out, args)
	for i := range result {
		result[i] = a[i] * b[i]
	}
}

func divideDoubles(out *vector.Vector, args []*vector.Vector) {
	result, a, b := floatOperands(out, args)
	for i := range result {
		result[i] = a[i] / b[i]
		if b[i] == 0 {
			out.SetNull(i)
		}
	}
}

// byNonZero makes a body of a function of two doubles that is NULL where the second is 0.
func byNonZero(f func(x, y float64) float64) body {
	return tryFloats(func(r row) (float64, error) {
		if r.float(1) == 0 {
			return 0, errNull
		}
		return f(r.float(0), r.float(1)), nil
	}).safe()
}
