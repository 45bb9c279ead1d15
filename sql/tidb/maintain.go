package tidb

import (
	"strconv"
	"time"

	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// mostHours is over a century, and well within a time.Duration.
const mostHours = 1_000_000

// optimize reads what follows OPTIMIZE.
func (p *parser) optimize() *syntax.Optimize {
	optimize := &syntax.Optimize{Table: p.target()}
	if p.At("where") || p.At("zorder") || p.At("full") {
		p.Refuse("OPTIMIZE … " + p.Peek(0).Upper())
	}
	return optimize
}

// vacuum reads what follows VACUUM.
func (p *parser) vacuum() *syntax.Vacuum {
	vacuum := &syntax.Vacuum{Table: p.target()}
	if p.Accept("retain") {
		vacuum.Retain = new(p.hours())
	}
	vacuum.DryRun = p.Accept("dry", "run")
	return vacuum
}

func (p *parser) hours() time.Duration {
	number := p.Peek(0)
	hours, err := strconv.ParseFloat(number.Value, 64)
	if number.Kind != token.Number || err != nil {
		p.Expected("a number of hours")
		return 0
	}
	p.Next()
	if !p.Accept("hour") {
		p.Expect("hours")
	}
	return time.Duration(min(hours, mostHours) * float64(time.Hour))
}
