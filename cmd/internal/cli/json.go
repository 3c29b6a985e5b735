package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode"
	"unicode/utf16"

	"github.com/spf13/cobra"
)

func addJSONFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("json", false, "print one JSON object")
}

// printResult prints a command's result as JSON or as text.
func printResult(w io.Writer, asJSON bool, value any, text string) error {
	if asJSON {
		return printJSON(w, value)
	}
	_, err := io.WriteString(w, text)
	return err
}

func printJSON(w io.Writer, value any) error {
	return printEscaped(w, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(value)
	})
}

// printEscaped prints the JSON that encode writes, with an escape for each character
// that could steer a terminal. JSON itself demands one only below U+0020.
func printEscaped(w io.Writer, encode func(io.Writer) error) error {
	var raw, safe bytes.Buffer
	if err := encode(&raw); err != nil {
		return err
	}
	for _, r := range raw.String() {
		if r == '\n' || unicode.IsGraphic(r) {
			safe.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&safe, `\u%04x`, unit)
		}
	}
	_, err := safe.WriteTo(w)
	return err
}
