package function

// cache compiles a pattern or a format when it differs from the last row's, and so a constant only once.
type cache[T any] struct {
	compile func(text string) (T, error)
	text    string
	value   T
	filled  bool
}

// newCache compiles argument arg at once if it is a constant, so that a wrong one is an error in the query.
func newCache[T any](c call, arg int, compile func(string) (T, error)) (*cache[T], error) {
	made := &cache[T]{compile: compile}
	if text, ok := c.args[arg].literal(); ok {
		_, err := made.get([]byte(text))
		return made, err
	}
	return made, nil
}

func (c *cache[T]) get(text []byte) (T, error) {
	if c.filled && c.text == string(text) {
		return c.value, nil
	}
	var err error
	c.text = string(text)
	c.value, err = c.compile(c.text)
	c.filled = err == nil
	return c.value, err
}

// withCompiled makes a body that gets argument arg in compiled form.
func withCompiled[T any](arg int, compile func(string) (T, error), use func(get func(row) (T, error)) body) body {
	return specialized(func(c call) (body, error) {
		compiled, err := newCache(c, arg, compile)
		return use(func(r row) (T, error) { return compiled.get(r.bytes(arg)) }), err
	})
}
