package server

import (
	"cmp"
	"context"
	"embed"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"mrsql/engine"
	"mrsql/internal/fault"
)

// Config is the settings of a server. A zero duration or count leaves the choice to the server.
type Config struct {
	// Address is the host and port to listen on.
	Address string
	// Token, if not "", is the bearer token that requests must show.
	Token       string
	AllowWrites bool
	// Timeout bounds a query, with its wait in the queue.
	Timeout time.Duration
	// Arrival is how long a client may take to send its request; Stall, to take the next piece of a result.
	Arrival, Stall time.Duration
	// MaxQueries is how many run at once.
	MaxQueries int
	Log        *slog.Logger
}

// DefaultTimeout is the Timeout unless one is given.
const DefaultTimeout = 5 * time.Minute

const (
	// patience is the Arrival and the Stall unless they are given.
	patience    = 30 * time.Second
	idleTimeout = 2 * time.Minute
	// leastQueries lets quick queries pass slow ones even on few cores.
	leastQueries = 8
)

//go:embed console openapi.json
var embedded embed.FS

// Server answers queries on one connection, which should be confined to its folder.
type Server struct {
	Config
	conn     *engine.Conn
	listener net.Listener
	loopback bool
	queue    *queue
	metrics  *metrics
	runs     runs
	sessions sessions
	tickets  tickets
	// lifetime ends when the server cancels its requests.
	lifetime context.Context
}

// Listen opens the server's socket.
func Listen(conn *engine.Conn, config Config) (*Server, error) {
	address, err := net.ResolveTCPAddr("tcp", config.Address)
	if err != nil {
		return nil, fault.New(fault.Usage, "--listen takes HOST:PORT: %w", err)
	}
	s := &Server{Config: config, conn: conn, loopback: address.IP.IsLoopback()}
	// No header can carry spaces around a value, and a token that came from a file often ends in a line end.
	s.Token = strings.TrimSpace(s.Token)
	if s.Token == "" && config.Token != "" {
		return nil, fault.New(fault.Usage, "the token is blank")
	} else if !s.loopback && s.Token == "" {
		return nil, fault.New(fault.Usage, "other machines can reach %s, so it needs a token; set MRSQL_TOKEN or --token", config.Address)
	}
	s.Timeout = cmp.Or(s.Timeout, DefaultTimeout)
	s.Arrival = cmp.Or(s.Arrival, patience)
	s.Stall = cmp.Or(s.Stall, patience)
	s.MaxQueries = cmp.Or(s.MaxQueries, max(leastQueries, 2*conn.Options().Threads))
	s.queue = newQueue(s.MaxQueries, conn.Options().Memory)
	s.metrics = newMetrics(s.queue, conn.Pool())
	s.runs.byKey = map[string]*run{}
	s.sessions = sessions{conn: conn, lifetime: sessionLifetime, byName: map[string]*session{}}
	s.tickets.bySecret = map[string]*ticket{}
	s.listener, err = net.ListenTCP("tcp", address)
	return s, err
}

// URL returns where the server listens.
func (s *Server) URL() string { return "http://" + s.listener.Addr().String() }

var errAborted = refusal{http.StatusServiceUnavailable, "the server is stopping, and has cancelled the query"}

// Serve answers requests until stop ends, and then those that have begun. The end of abort cancels them.
func (s *Server) Serve(stop, abort context.Context) error {
	requests, cancel := context.WithCancelCause(context.WithoutCancel(abort))
	defer cancel(nil)
	defer context.AfterFunc(abort, func() { cancel(errAborted) })()
	s.lifetime = requests
	defer s.sessions.close()
	web := &http.Server{
		Handler:        s.routes(),
		BaseContext:    func(net.Listener) context.Context { return requests },
		ReadTimeout:    s.Arrival, // net/http lifts it once the body has been read
		IdleTimeout:    idleTimeout,
		MaxHeaderBytes: maxRequest,
		ErrorLog:       slog.NewLogLogger(s.Log.Handler(), slog.LevelWarn),
	}
	s.Log.Info("listening", "url", s.URL(), "writes", s.AllowWrites, "max_queries", s.MaxQueries)
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(s.listener) }()
	select {
	case err := <-failed:
		return err
	case <-stop.Done():
	}
	s.Log.Info("stopping", "running", s.queue.running())
	return web.Shutdown(context.WithoutCancel(stop))
}

// route is a path with what answers it.
type route struct {
	pattern string
	methods []string
	// public routes need no token, and other sites may link to them: they tell nothing of the data, or need a ticket.
	public bool
	answer func(*reply, *http.Request) error
}

func (s *Server) routes() http.Handler {
	read := []string{http.MethodGet, http.MethodHead}
	mux := http.NewServeMux()
	for _, r := range []route{
		{"/query", []string{http.MethodGet, http.MethodPost}, false, s.query},
		{"/runs/{key}", []string{http.MethodGet, http.MethodDelete}, false, s.showRun},
		{"/downloads", []string{http.MethodPost}, false, s.offerDownload},
		{"/downloads/{ticket}", []string{http.MethodGet}, true, s.download},
		{"/tables", read, false, s.tables},
		{"/metrics", read, false, s.metrics.serve},
		{"/openapi.json", read, false, serveFile},
		{"/healthz", read, true, func(w *reply, _ *http.Request) error { return w.json(map[string]string{"status": "ok"}) }},
		{"/{$}", read, true, serveFile},
		{"/console/words.json", read, true, serveWords},
		{"/console/access.json", read, true, s.serveAccess},
		{"/console/{file}", read, true, serveFile},
		{"/", nil, true, func(*reply, *http.Request) error { return errNoRoute }},
	} {
		mux.HandleFunc(r.pattern, func(w http.ResponseWriter, request *http.Request) { s.handle(r, w, request) })
	}
	return mux
}

var errNoRoute = refusal{http.StatusNotFound, "there is no such route; /openapi.json lists them"}

func (s *Server) handle(route route, to http.ResponseWriter, r *http.Request) {
	started := time.Now()
	w := newReply(to, s.Stall)
	err := s.dispatch(route, w, r)
	status, cut := w.status, err != nil && w.started && !w.toldFailure
	if err != nil {
		status = statusOf(err)
	}
	elapsed := time.Since(started)
	s.metrics.count(route.pattern, status, elapsed)
	// The URL, the headers and the user's own errors are left out, as they may hold secrets and data.
	attributes := []slog.Attr{
		slog.String("method", r.Method), slog.String("route", route.pattern), slog.Int("status", status),
		slog.Int64("bytes", w.sent), slog.Float64("ms", milliseconds(elapsed)), slog.String("client", r.RemoteAddr),
	}
	level := slog.LevelInfo
	if status == http.StatusInternalServerError {
		level, attributes = slog.LevelError, append(attributes, slog.String("error", err.Error()))
	}
	s.Log.LogAttrs(r.Context(), level, "request", attributes...)
	if cut {
		w.abort(r)
	} else if err != nil && !w.toldFailure {
		w.fail(status, err)
	}
	w.renewDeadline() // net/http has yet to send the reply's end, however long ago its last row was
}

func (s *Server) dispatch(route route, w *reply, r *http.Request) (err error) {
	defer fault.Recover(&err)
	if err := s.guard(r, route.public); err != nil {
		return err
	}
	if route.methods != nil && !slices.Contains(route.methods, r.Method) {
		allowed := strings.Join(route.methods, ", ")
		w.Header().Set("Allow", allowed)
		return refusal{http.StatusMethodNotAllowed, "this route takes " + allowed}
	}
	return route.answer(w, r)
}

func serveFile(w *reply, r *http.Request) error {
	name := cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), "console/index.html")
	if _, err := fs.Stat(embedded, name); err != nil {
		return errNoRoute
	}
	http.ServeFileFS(w, r, embedded, name)
	return nil
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }
