//go:build !linux

package storage

import (
	"errors"
	"os"
)

func openNameless(*os.File) (*os.File, error)                 { return nil, errors.ErrUnsupported }
func giveName(_, _ *os.File, _ string) error                  { return errors.ErrUnsupported }
func renameExclusive(_ *os.File, _, _ string) error           { return errors.ErrUnsupported }
func renameExchange(*os.File, string, *os.File, string) error { return errors.ErrUnsupported }
func syncVolume(*os.File) error                               { return errors.ErrUnsupported }
