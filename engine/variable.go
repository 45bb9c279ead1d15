package engine

import (
	"context"
	"strings"

	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/plan/logical"
)

func (s *statement) setVariable(ctx context.Context, set *logical.SetVariable) error {
	rows, err := s.runAhead(ctx, set.Query)
	if err != nil {
		return err
	}
	if err := s.env.MayPublish(); err != nil {
		return err
	}
	s.settled = true
	if len(rows) != 1 {
		return fault.New(fault.Query, "a variable holds one value, and this gives %d rows; list(…) makes one of many", len(rows))
	}
	variable := definition{name: set.Name, space: variableNames, value: &rows[0][0]}
	return s.conn.session.define(variable, creation{replace: true}, nil)
}

// variables returns their values by their names in lower case.
func (ds definitions) variables() map[string]types.Value {
	values := map[string]types.Value{}
	for _, d := range ds {
		if d.value != nil {
			values[strings.ToLower(d.name)] = *d.value
		}
	}
	return values
}
