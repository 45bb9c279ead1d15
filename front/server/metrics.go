package server

import (
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"mrsql/internal/memory"
)

type metrics struct {
	handler  http.Handler
	requests *prometheus.CounterVec
	seconds  *prometheus.HistogramVec
	rows     prometheus.Counter
	bytes    *prometheus.CounterVec
}

func newMetrics(q *queue, pool *memory.Pool) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(prometheus.WrapRegistererWithPrefix("mrsql_", registry))
	gauge := func(name, help string, value func() float64) {
		add.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, value)
	}
	gauge("queries_running", "Queries that have their turn.", func() float64 { return float64(q.running()) })
	gauge("queries_waiting", "Queries in the queue.", func() float64 { return float64(q.waiting()) })
	gauge("memory_reserved_bytes", "Memory that queries have reserved.", func() float64 { return float64(pool.Used()) })
	gauge("memory_capacity_bytes", "Memory that queries may reserve.", func() float64 { return float64(pool.Capacity()) })

	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return add.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	return &metrics{
		handler:  promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		requests: counter("requests_total", "Requests that have ended.", "route", "status"),
		seconds: add.NewHistogramVec(prometheus.HistogramOpts{
			Name:    "request_duration_seconds",
			Help:    "Time from a request to the end of its reply.",
			Buckets: prometheus.ExponentialBuckets(0.001, 4, 10),
		}, []string{"route"}),
		rows:  add.NewCounter(prometheus.CounterOpts{Name: "rows_total", Help: "Rows that queries returned or wrote."}),
		bytes: counter("bytes_total", "Bytes that queries scanned, shuffled and spilled.", "use"),
	}
}

func (m *metrics) count(route string, status int, elapsed time.Duration) {
	m.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
	m.seconds.WithLabelValues(route).Observe(elapsed.Seconds())
}

func (m *metrics) countWork(s stats) {
	m.rows.Add(float64(s.Rows))
	m.bytes.WithLabelValues("scanned").Add(float64(s.Scanned))
	m.bytes.WithLabelValues("shuffled").Add(float64(s.Shuffled))
	m.bytes.WithLabelValues("spilled").Add(float64(s.Spilled))
}

func (m *metrics) serve(w *reply, r *http.Request) error {
	m.handler.ServeHTTP(w, r)
	return nil
}
