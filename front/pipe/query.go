package pipe

import (
	"bytes"
	"io"

	"mrsql/engine"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/format/arrow"
	"mrsql/internal/memory"
	"mrsql/internal/types"
)

// noCount is the count of rows of a statement that only defines or drops a name.
const noCount = -1

func (s *server) query(c *call, h head, parameters []byte) (ending, error) {
	rows := newResult(c, s.conn.Pool())
	defer rows.markSettled()
	request := engine.Request{
		SQL:      h.SQL,
		Nested:   true,
		LastOnly: true,
		Output:   rows.open,
		Notify:   c.notify,
		Progress: c.noteProgress,
		Writing:  func() { s.settleOthers(c) },
	}
	request.NoCountNotice = true // Python raises notices as warnings
	request.Retractable = func() (bool, error) { return rows.retractable(h.Lazy) }
	if err := s.setParameters(c, &request, h.Names, parameters); err != nil {
		return ending{}, err
	}

	outcome, err := s.conn.Run(c.ctx, request)
	switch {
	case err != nil:
		return ending{}, err
	case rows.Encoder != nil:
		return ending{rows: outcome.Rows, body: rows.stream(nil)}, nil
	case outcome.Plan == nil:
		return ending{rows: noCount}, nil
	default:
		return ending{rows: outcome.Rows}, nil
	}
}

func (s *server) setParameters(c *call, request *engine.Request, names []string, body []byte) error {
	values, err := s.readRow(c, body)
	if err != nil {
		return err
	}
	if len(names) == 0 {
		request.Params = values
		return nil
	}
	if len(names) != len(values) {
		return fault.New(fault.Usage, "there are %d names for %d parameters", len(names), len(values))
	}

	for i, name := range names {
		if name == "" {
			request.Params = append(request.Params, values[i])
		} else if err := request.SetNamed(name, values[i]); err != nil {
			return err
		}
	}
	return nil
}

// readRow returns the values of a stream of one row.
func (s *server) readRow(c *call, body []byte) ([]types.Value, error) {
	if len(body) == 0 {
		return nil, nil
	}
	// The body is in memory already, so a pool of its own only bounds what it may decode to.
	account, err := memory.NewPool(s.conn.Options().Memory).Admit(c.ctx)
	if err != nil {
		return nil, err
	}
	defer account.Close()

	content := io.NewSectionReader(bytes.NewReader(body), 0, int64(len(body)))
	stream, err := arrow.OpenStream(format.Env{Memory: account, Notify: c.notify}, "the row of parameters", content)
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	if len(stream.Fields) == 0 {
		return nil, nil
	}

	row, err := stream.Next(c.ctx)
	if err != nil {
		return nil, err
	}
	if row == nil || row.Len != 1 {
		return nil, fault.New(fault.Usage, "the parameters must be one row")
	}
	values := make([]types.Value, len(row.Columns))
	for i, column := range row.Columns {
		values[i] = column.Value(0)
	}
	return values, nil
}
