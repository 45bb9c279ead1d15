package delta

import (
	"context"
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"time"

	"mrsql/internal/types"
)

// RemoveReplaced has the commit take out all of the table's files, or only those of the partitions that it adds to.
func (t *Transaction) RemoveReplaced(ctx context.Context, onlyPartitions bool) error {
	layout, err := t.Layout()
	if err != nil {
		return err
	}
	written := map[string]bool{}
	for _, file := range t.adds {
		written[layout.partitionOf(file)] = true
	}
	return t.Table.Files(ctx, func(file *Add) error {
		if !onlyPartitions || written[layout.partitionOf(file)] {
			t.Remove(file)
		}
		return nil
	})
}

// partitionOf returns a text that is the same for all files of a partition, however their writers spelled its values.
func (l *Layout) partitionOf(file *Add) string {
	var key strings.Builder
	for _, i := range l.Keys {
		value := ""
		if spelled := file.PartitionValues[l.Fields[i].Name]; spelled != nil {
			value = canonical(l.Fields[i].Type, narrowBits[l.Schema.Fields[i].Type.Name], *spelled)
		}
		key.WriteString(strconv.Quote(value))
	}
	return key.String()
}

func canonical(t types.Type, bits int, spelled string) string {
	switch {
	case t.Kind == types.Double:
		if number, err := strconv.ParseFloat(spelled, bits); err == nil {
			return fmt.Sprint(number + 0) // adding 0 makes -0 into 0
		}
	case t.IsNumber():
		if number, isNumber := new(big.Rat).SetString(spelled); isNumber {
			return number.String()
		}
	case t.Kind == types.Timestamp:
		for _, layout := range []string{time.DateTime, time.RFC3339} {
			if moment, err := time.Parse(layout, spelled); err == nil {
				return fmt.Sprint(moment.UnixMicro())
			}
		}
	case t.Kind == types.Bool:
		return strings.ToLower(spelled)
	}
	return spelled
}
