package parquet

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"math/big"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
	"github.com/x448/float16"

	"github.com/coppice/coppice/fitness/dataset/internal/delimited"
	"github.com/coppice/coppice/network"
)

func logical(t parquet.Type) format.LogicalTypeValue {
	if t.LogicalType() == nil {
		return nil
	}
	return t.LogicalType().Value
}

func isPlainInteger(t parquet.Type) bool {
	_, sized := logical(t).(*format.IntType)
	return sized || logical(t) == nil && (t.Kind() == parquet.Int32 || t.Kind() == parquet.Int64)
}

// formatOf returns how to write a value of a type.
func formatOf(t parquet.Type, reading network.Reading) func(parquet.Value) string {
	number := func(x float64, bits int) string {
		form := byte('f')
		if size := math.Abs(x); size > 1e20 || size < 1e-4 && size > 0 {
			form = 'e'
		}
		return delimited.Number(strconv.FormatFloat(x, form, -1, bits), reading)
	}
	switch meaning := logical(t).(type) {
	case *format.DateType:
		return func(v parquet.Value) string {
			return delimited.Moment(time.Unix(0, 0).UTC().AddDate(0, 0, int(v.Int32())))
		}
	case *format.TimestampType:
		return func(v parquet.Value) string { return delimited.Moment(sinceEpoch(integer(v), meaning.Unit)) }
	case *format.TimeType:
		return func(v parquet.Value) string { return sinceEpoch(integer(v), meaning.Unit).Format("15:04:05.999999999") }
	case *format.DecimalType:
		return func(v parquet.Value) string {
			x, _ := strconv.ParseFloat(unscaled(v)+"e"+strconv.Itoa(-int(meaning.Scale)), 64)
			return number(x, 64)
		}
	case *format.Float16Type:
		return func(v parquet.Value) string {
			return number(float64(float16.Frombits(binary.LittleEndian.Uint16(v.ByteArray())).Float32()), 32)
		}
	case *format.IntType:
		if !meaning.IsSigned && t.Kind() == parquet.Int32 {
			return func(v parquet.Value) string { return strconv.FormatUint(uint64(v.Uint32()), 10) }
		} else if !meaning.IsSigned {
			return func(v parquet.Value) string { return strconv.FormatUint(v.Uint64(), 10) }
		}
	}
	return func(v parquet.Value) string {
		switch v.Kind() {
		case parquet.Boolean:
			return strconv.FormatBool(v.Boolean())
		case parquet.Int32, parquet.Int64:
			return strconv.FormatInt(integer(v), 10)
		case parquet.Float:
			return number(float64(v.Float()), 32)
		case parquet.Double:
			return number(v.Double(), 64)
		case parquet.Int96:
			return delimited.Moment(sparkMoment(v))
		default:
			return text(v.ByteArray())
		}
	}
}

func integer(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

func sinceEpoch(count int64, unit format.TimeUnit) time.Time {
	tick := int64(unit.Value.Duration())
	perSecond := int64(time.Second) / tick
	return time.Unix(count/perSecond, count%perSecond*tick).UTC()
}

// sparkMoment reads the nanoseconds of a day, and then its Julian number.
func sparkMoment(v parquet.Value) time.Time {
	const julianEpoch = 2440588
	words := v.Int96()
	return time.Unix(0, int64(words[1])<<32|int64(words[0])).UTC().AddDate(0, 0, int(words[2])-julianEpoch)
}

// unscaled gives a decimal's digits, which may be held in two's complement, high byte first.
func unscaled(v parquet.Value) string {
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		return strconv.FormatInt(integer(v), 10)
	}
	// More bytes than this are beyond any float.
	const mostBytes = 200
	data := v.ByteArray()
	data = data[:min(len(data), mostBytes)]
	digits := new(big.Int).SetBytes(data)
	if len(data) > 0 && data[0] >= 0x80 {
		digits.Sub(digits, new(big.Int).Lsh(big.NewInt(1), uint(8*len(data))))
	}
	return digits.String()
}

func text(data []byte) string {
	if !utf8.Valid(data) {
		return "0x" + hex.EncodeToString(data)
	}
	return string(data)
}
