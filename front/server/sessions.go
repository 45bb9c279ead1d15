package server

import (
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"time"

	"mrsql/engine"
)

const (
	mostSessions    = 64
	mostDefinitions = 256
	sessionLifetime = time.Hour
	// definitionsHeader counts what a named session holds as its request starts, so that a client can tell that it expired.
	definitionsHeader = "Mrsql-Definitions"
)

// sessions keep what CREATE has defined from one request to the next. Only those that hold something stay.
type sessions struct {
	conn     *engine.Conn
	lifetime time.Duration

	mu     sync.Mutex
	byName map[string]*session
}

type session struct {
	name  string
	conn  *engine.Conn
	users int
	used  time.Time
	// expiry is nil until the session is first left idle.
	expiry *time.Timer
}

// within does a request's work in the session that it names, or else in a new one.
func (ss *sessions) within(w *reply, r *http.Request, q *request, work func(*engine.Conn) error) error {
	if q.session == "" {
		conn := ss.conn.Session()
		defer conn.Close()
		return work(conn)
	}

	named := ss.enter(q.session)
	defer ss.leave(named)
	w.Header().Set(definitionsHeader, strconv.Itoa(named.conn.Definitions()))
	if r.Method != http.MethodPost { // a GET can be repeated, so it leaves the session as it was
		conn, err := named.conn.Fork()
		if err != nil {
			return err
		}
		defer conn.Close()
		return work(conn)
	}

	err := work(named.conn)
	q.definitions = named.conn.Definitions()
	if q.definitions > mostDefinitions {
		q.definitions = 0
		q.Notify(fmt.Sprintf("a session keeps at most %d definitions, so all of this one's end with this request", mostDefinitions))
	}
	return err
}

func (ss *sessions) enter(name string) *session {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	named := ss.byName[name]
	if named == nil {
		named = &session{name: name, conn: ss.conn.Session()}
		ss.byName[name] = named
	}
	named.users++
	return named
}

func (ss *sessions) leave(named *session) {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	named.users--
	named.used = time.Now()
	if named.users > 0 {
		return
	}

	held := named.conn.Definitions()
	switch {
	case held == 0 || held > mostDefinitions:
		ss.drop(named)
	case named.expiry != nil:
		named.expiry.Reset(ss.lifetime)
	default:
		named.expiry = time.AfterFunc(ss.lifetime, func() { ss.expire(named) })
	}
	ss.makeRoom()
}

func (ss *sessions) expire(named *session) {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	if ss.byName[named.name] == named && named.users == 0 && time.Since(named.used) >= ss.lifetime {
		ss.drop(named)
	}
}

// makeRoom drops the session that has been idle for longest, if too many are idle.
func (ss *sessions) makeRoom() {
	var oldest *session
	idle := 0
	for _, named := range ss.byName {
		if named.users > 0 {
			continue
		}
		idle++
		if oldest == nil || named.used.Before(oldest.used) {
			oldest = named
		}
	}
	if idle > mostSessions {
		ss.drop(oldest)
	}
}

func (ss *sessions) drop(named *session) {
	if named.expiry != nil {
		named.expiry.Stop()
	}
	delete(ss.byName, named.name)
	_ = named.conn.Close() // a session owns nothing whose closing can fail
}

func (ss *sessions) close() {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	for _, named := range ss.byName {
		ss.drop(named)
	}
}
