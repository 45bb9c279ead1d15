package stage

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"sync"
)

// register runs on first use, to keep gob's reflection out of start-up.
var register = sync.OnceFunc(func() {
	for _, source := range []Source{&Scan{}, &Values{}, &Read{}, &Reduce{}, &ShuffleJoin{}} {
		gob.Register(source)
	}
	for _, op := range []Operator{&Filter{}, &Project{}, &Expand{}, &Unnest{}, &Window{}, &Shortlist{}, &Join{}, &AsOfJoin{}} {
		gob.Register(op)
	}
})

// Encode returns p as bytes for another process of the same version of mrsql.
func (p *Plan) Encode() ([]byte, error) {
	register()
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(p); err != nil {
		return nil, fmt.Errorf("encode the plan: %w", err)
	}
	return encoded.Bytes(), nil
}

// Decode is the inverse of Plan.Encode.
func Decode(encoded []byte) (*Plan, error) {
	register()
	p := new(Plan)
	if err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(p); err != nil {
		return nil, fmt.Errorf("decode the plan: %w", err)
	}
	return p, nil
}
