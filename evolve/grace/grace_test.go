package grace

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestWait(t *testing.T) {
	late := errors.New("late")
	for lasts, want := range map[time.Duration]error{5 * time.Second: nil, 11 * time.Second: nil, time.Hour: late} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeoutCause(t.Context(), 10*time.Second, late)
			defer cancel()
			began := time.Now()
			done, err := Wait(ctx, 2*time.Second, func() (bool, error) {
				time.Sleep(lasts)
				return true, nil
			})
			if took := time.Since(began); !errors.Is(err, want) || done != (want == nil) || took != min(lasts, 12*time.Second) {
				t.Errorf("work of %v gave %v, %v after %v", lasts, done, err, took)
			}
			time.Sleep(lasts)
		})
	}
}
