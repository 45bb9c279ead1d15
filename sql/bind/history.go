package bind

import (
	"encoding/json"
	"strings"

	"mrsql/catalog"
	"mrsql/internal/delta"
	"mrsql/internal/types"
	"mrsql/sql/syntax"
)

const historyColumns = "version:bigint timestamp:timestamp operation parameters metrics read_version:bigint engine"

// describeHistory lists the commits of a Delta table, newest first.
func (b *binder) describeHistory(node *syntax.DescribeHistory) result {
	ref, err := b.tableRef(node.Table)
	if err != nil {
		b.fail(node.At, err)
		return failed()
	}
	commits, err := b.env.Catalog.History(b.ctx, ref)
	if err != nil {
		b.fail(node.At, err)
		return failed()
	}

	l := b.newListing(node.At, historyColumns)
	for _, commit := range commits {
		l.add(historyRecord(commit))
	}
	return l.result
}

func (b *binder) tableRef(table syntax.Table) (catalog.Ref, error) {
	if files, is := table.(*syntax.Files); is {
		return b.readerRef(files.Reader)
	}
	return catalog.Ref{Name: table.(*syntax.TableName).Name}, nil
}

func historyRecord(commit delta.HistoryEntry) record {
	info := &commit.Info
	r := record{
		"version":    types.IntValue(commit.Version),
		"timestamp":  types.Value{Type: types.Timestamp.Type(), Word: commit.Time.UnixMicro()},
		"operation":  textOrNull(info.Operation),
		"parameters": objectOrNull(info.OperationParameters),
		"metrics":    objectOrNull(info.OperationMetrics),
		"engine":     textOrNull(info.EngineInfo),
	}
	if info.ReadVersion != nil {
		r["read_version"] = types.IntValue(*info.ReadVersion)
	}
	return r
}

func textOrNull(text string) types.Value {
	value := types.TextValue(text)
	value.Null = text == ""
	return value
}

func objectOrNull(members map[string]json.RawMessage) types.Value {
	if members == nil {
		return textOrNull("")
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(members) // they were read as JSON
	return textOrNull(strings.TrimSpace(text.String()))
}
