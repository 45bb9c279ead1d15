package spill

import (
	"strings"
	"sync/atomic"
	"testing"

	"mrsql/internal/memory"
	"mrsql/internal/storage"
)

func TestSpoolSpillsPastItsLimitAndFindsCorruption(t *testing.T) {
	fs, err := storage.New(storage.Config{Dir: t.TempDir(), TempDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	account, _ := memory.NewPool(memory.MinBudget).Admit(t.Context())
	var written atomic.Int64
	file := NewFile(fs, &written)
	spool := NewSpool(account, file, 8)
	defer spool.Reset()
	blocks := []string{"first", "second", "3rd"}
	for _, block := range blocks {
		if _, err := spool.Append([]byte(block)); err != nil {
			t.Fatal(err)
		}
	}
	if spool.Held() != 8 || written.Load() != 6 {
		t.Errorf("%d bytes are held and %d written", spool.Held(), written.Load())
	}
	if err := spool.Evict(); err != nil || account.Used() != 0 {
		t.Fatalf("%d bytes are reserved after Evict: %v", account.Used(), err)
	}
	var buffer []byte
	for i, want := range blocks {
		if got, err := spool.Read(i, &buffer); string(got) != want || err != nil {
			t.Errorf("block %d is %q, %v", i, got, err)
		}
	}
	if _, err := file.scratch.WriteAt([]byte("X"), 0); err != nil {
		t.Fatal(err)
	}
	if _, err := spool.Read(1, &buffer); err == nil || !strings.Contains(err.Error(), "corrupt") {
		t.Errorf("a changed block gave %v", err)
	}
}
