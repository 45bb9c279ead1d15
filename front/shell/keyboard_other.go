//go:build !unix

package shell

import (
	"errors"
	"os"
)

// On Windows the editor reads the console's events, which cannot be relayed.
const canAwaitKeys = false

func awaitKeys(*os.File) error { return errors.ErrUnsupported }

func hasKeys(*os.File) bool { return false }
