package report

import (
	"bytes"

	"github.com/seatrial-dev/seatrial/pkg/internal/cache"
)

// WriteFile is Write to a file, which is replaced whole or not at all.
func (r *Report) WriteFile(name, format string, o Options) error {
	var text bytes.Buffer
	if err := r.Write(&text, format, o); err != nil {
		return err
	}
	return cache.WriteFile(name, text.Bytes())
}
