package function

import (
	"errors"
	"math"
	"strings"
	"unsafe"

	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Kernel sets every row of out, which has been Reset to the length of the arguments. It may borrow their text.
type Kernel func(out *vector.Vector, args []*vector.Vector) error

// call is what a kernel can be specialised for.
type call struct {
	name   string
	args   []Arg
	result types.Type
}

// setting returns an argument that must be a literal, in lower case; "" if it is left out or NULL.
func (c call) setting(arg int, what string) (string, error) {
	if arg >= len(c.args) {
		return "", nil
	}
	if c.args[arg].Const == nil {
		return "", fault.New(fault.Query, "the %s of %s must be a constant", what, c.name)
	}
	return strings.ToLower(c.args[arg].Const.Text), nil
}

// body is how an overload is computed.
type body struct {
	compile func(c call) (Kernel, error)
	fails   bool
}

// infallible makes a body of a loop that cannot fail.
func infallible(loop func(out *vector.Vector, args []*vector.Vector)) body {
	return body{compile: func(call) (Kernel, error) {
		return func(out *vector.Vector, args []*vector.Vector) error {
			loop(out, args)
			return nil
		}, nil
	}}
}

// fallible makes a body of a kernel that can fail.
func fallible(k Kernel) body {
	return body{compile: func(call) (Kernel, error) { return k, nil }, fails: true}
}

// specialized makes a body that is chosen, and may keep state, for each call.
func specialized(choose func(c call) (body, error)) body {
	return body{fails: true, compile: func(c call) (Kernel, error) {
		b, err := choose(c)
		if err != nil {
			return nil, err
		}
		return b.compile(c)
	}}
}

// safe marks a body that never fails at run time.
func (b body) safe() body {
	b.fails = false
	return b
}

// failing marks a body that can fail at run time.
func (b body) failing() body {
	b.fails = true
	return b
}

// row is one row of a call's arguments, for functions whose work outweighs a call for each row.
// It is two words, because the compiler keeps no struct of over four in registers.
type row struct {
	*callInput
	i int
}

// callInput is what all rows of a call have in common.
type callInput struct {
	args []*vector.Vector
	// room is the result's TextLimit. A function that can make far more than it takes stops once it is past that.
	room int
}

func inputOf(out *vector.Vector, args []*vector.Vector) *callInput {
	return &callInput{args: args, room: out.TextLimit()}
}

func (r row) has(arg int) bool              { return arg < len(r.args) }
func (r row) null(arg int) bool             { return r.args[arg].IsNull(r.i) }
func (r row) int(arg int) int64             { return r.args[arg].Words[r.i] }
func (r row) float(arg int) float64         { return math.Float64frombits(uint64(r.int(arg))) }
func (r row) bytes(arg int) []byte          { return r.args[arg].Bytes(r.i) }
func (r row) text(arg int) string           { return r.args[arg].Text(r.i) }
func (r row) interval(arg int) types.Period { return r.args[arg].Interval(r.i) }

// errNull is returned for a row whose result is NULL.
var errNull = errors.New("the result is NULL")

// rows makes a body of a function that sets one row of out.
func rows(set func(out *vector.Vector, r row) error) body {
	return fallible(func(out *vector.Vector, args []*vector.Vector) error {
		given := inputOf(out, args)
		for i := range out.Words {
			switch err := set(out, row{given, i}); {
			case err == nil:
			case errors.Is(err, errNull):
				out.SetNull(i)
			default:
				return err
			}
		}
		return nil
	})
}

// words makes a body of a function that gives a value of one word and cannot fail.
func words(f func(r row) int64) body {
	return infallible(func(out *vector.Vector, args []*vector.Vector) {
		given := inputOf(out, args)
		for i := range out.Words {
			out.Words[i] = f(row{given, i})
		}
	})
}

func bools(f func(r row) bool) body {
	return words(func(r row) int64 { return types.BoolWord(f(r)) })
}

func floats(f func(r row) float64) body {
	return words(func(r row) int64 { return int64(math.Float64bits(f(r))) })
}

func tryWords(f func(r row) (int64, error)) body {
	return rows(func(out *vector.Vector, r row) (err error) {
		out.Words[r.i], err = f(r)
		return err
	})
}

func tryFloats(f func(r row) (float64, error)) body {
	return rows(func(out *vector.Vector, r row) (err error) {
		out.Floats()[r.i], err = f(r)
		return err
	})
}

func intervals(f func(r row) (types.Period, error)) body {
	return rows(func(out *vector.Vector, r row) error {
		p, err := f(r)
		out.SetInterval(r.i, p)
		return err
	})
}

// tryTexts makes a body of a function that appends a text, or the bytes of a list, to dst.
func tryTexts(f func(dst []byte, r row) ([]byte, error)) body {
	return rows(func(out *vector.Vector, r row) error {
		data, err := f(out.Data, r)
		if err != nil {
			return err
		}
		return setAppended(out, r.i, data)
	})
}

// setAppended makes row i what was appended to out's Data to give data.
func setAppended(out *vector.Vector, i int, data []byte) error {
	out.Words[i], out.Data = vector.Span(len(out.Data), len(data)-len(out.Data)), data
	return checkSize(len(data), out.TextLimit())
}

func texts(f func(dst []byte, r row) []byte) body {
	return tryTexts(func(dst []byte, r row) ([]byte, error) { return f(dst, r), nil }).safe()
}

// pieces makes a body of a function that gives bytes from to to of its first argument, which are not copied.
func pieces(f func(r row) (from, to int)) body {
	return infallible(func(out *vector.Vector, args []*vector.Vector) {
		out.Borrow(args[0].Data)
		given := inputOf(out, args)
		for i, span := range args[0].Words {
			from, to := f(row{given, i})
			out.Words[i] = vector.Span(vector.SpanOffset(span)+from, to-from)
		}
	})
}

// ErrNoRoom is the error of a kernel that needs more memory than its result's TextLimit. Fewer rows may fit.
var ErrNoRoom = errors.New("the result is too long")

func checkSize(bytes, room int) error {
	if bytes > room {
		return ErrNoRoom
	}
	return nil
}

func stringOf(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
