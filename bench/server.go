package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"mrsql/bench/internal/answer"
)

// A server is a running "mrsql serve" on loopback.
type server struct {
	url    string
	client *http.Client
	cmd    *exec.Cmd
}

// startServer returns once the server answers. The end of ctx ends it at the latest.
func (s *session) startServer(ctx context.Context, clients int, flags ...string) (*server, error) {
	address, err := freeAddress()
	if err != nil {
		return nil, err
	}
	logFile, err := os.Create(filepath.Join(s.scratch, "server.log"))
	if err != nil {
		return nil, err
	}
	defer logFile.Close()
	v := &server{
		url:    "http://" + address,
		client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients}},
		cmd:    exec.CommandContext(ctx, s.mrsql, append([]string{"serve", "--listen", address}, flags...)...),
	}
	v.cmd.Stderr = logFile
	if err := v.cmd.Start(); err != nil {
		return nil, err
	}
	for range 100 {
		time.Sleep(50 * time.Millisecond)
		_, err = v.request(ctx, http.MethodGet, "/healthz", "")
		if err == nil {
			return v, nil
		}
	}
	err = errors.Join(err, v.stop())
	said, _ := os.ReadFile(logFile.Name())
	return nil, fmt.Errorf("the server did not start: %w\n%s", err, said)
}

func freeAddress() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}

func (v *server) stop() error {
	v.client.CloseIdleConnections()
	return errors.Join(v.cmd.Process.Signal(syscall.SIGTERM), v.cmd.Wait())
}

func (v *server) request(ctx context.Context, method, path, body string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, v.url+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	response, err := v.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", response.Status, reply)
	}
	return reply, err
}

// A question is a query that may be asked many times.
type question struct {
	answer.Query
	expected *answer.Expected
	// right is a reply that was found to be. The clients share the server's cores, so they
	// compare bytes with it before they parse and match rows.
	right atomic.Pointer[[]byte]
}

// ask runs a query and checks its answer.
func (v *server) ask(ctx context.Context, q *question) error {
	reply, err := v.request(ctx, http.MethodPost, "/query?format=csv", q.SQL)
	if err != nil {
		return err
	}
	if right := q.right.Load(); right != nil && bytes.Equal(reply, *right) {
		return nil
	}
	if err := q.expected.Check(bytes.NewReader(reply)); err != nil {
		return err
	}
	q.right.Store(&reply)
	return nil
}

// memory reads a size from Linux's status of the process: VmRSS now, or VmHWM at its peak.
func (v *server) memory(field string) (int64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", v.cmd.Process.Pid))
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(status), field+":")
	var kilobytes int64
	_, err = fmt.Sscan(rest, &kilobytes)
	return kilobytes << 10, err
}
