//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

// serve starts a server on the sample tables, and returns its address.
func serve(t *testing.T, env ...string) (cmd *exec.Cmd, url string) {
	cmd = exec.CommandContext(t.Context(), "mrsql", "serve", "-d", "../../testdata", "--listen", "127.0.0.1:0")
	cmd.Env = append(os.Environ(), env...)
	stderr, err := cmd.StderrPipe()
	must(t, err)
	must(t, cmd.Start())
	log := bufio.NewReader(stderr)
	line, err := log.ReadBytes('\n')
	must(t, err)
	var listening struct{ URL string }
	must(t, json.Unmarshal(line, &listening))
	go io.Copy(io.Discard, log) //nolint:errcheck // it ends with the server
	return cmd, listening.URL
}

func TestSIGTERMLetsAResultFinish(t *testing.T) {
	cmd, url := serve(t, "MRSQL_TOKEN=sesame")
	ask := func(token, sql string) *http.Response {
		r, err := http.NewRequest(http.MethodPost, url+"/query?format=csv", strings.NewReader(sql))
		must(t, err)
		r.Header.Set("Authorization", "Bearer "+token)
		response, err := http.DefaultClient.Do(r)
		must(t, err)
		return response
	}
	for token, status := range map[string]int{"barley": http.StatusUnauthorized, "sesame": http.StatusForbidden} {
		refused := ask(token, "from '../go.mod'")
		refused.Body.Close()
		if refused.StatusCode != status {
			t.Errorf("with the token %s: %s", token, refused.Status)
		}
	}
	response := ask("sesame", "from generate_series(1, 5000000)")
	defer response.Body.Close()
	must(t, cmd.Process.Signal(syscall.SIGTERM))
	if body, err := io.ReadAll(response.Body); err != nil || !strings.HasSuffix(string(body), "\n5000000\n") {
		t.Errorf("%d bytes, and %v", len(body), err)
	}
	must(t, cmd.Wait())
}
