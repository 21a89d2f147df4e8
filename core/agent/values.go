package agent

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// This file reads the values of options.

// maxFileBytes bounds a file that an option names.
const maxFileBytes = 64 << 20

var (
	plainName = regexp.MustCompile(`^[\w-]{1,80}$`)
	aNumber   = regexp.MustCompile(`-?\d+(\.\d+)?`)
)

// Flag reads true or false.
func Flag(into *bool) Setter {
	return func(value string) string {
		on, err := strconv.ParseBool(value)
		if err != nil {
			return "Give true or false."
		}
		*into = on
		return ""
	}
}

// Text takes any value.
func Text(into *string) Setter {
	return func(value string) string {
		*into = value
		return ""
	}
}

// List reads a JSON list of texts, or texts with commas between them.
func List(into *[]string) Setter {
	return func(value string) string {
		var items []string
		if !strings.HasPrefix(strings.TrimSpace(value), "[") {
			for item := range strings.SplitSeq(value, ",") {
				items = append(items, strings.TrimSpace(item))
			}
		} else if json.Unmarshal([]byte(value), &items) != nil {
			return `Give a list like a,b or ["a", "b"].`
		}
		*into = slices.DeleteFunc(items, func(item string) bool { return item == "" })
		return ""
	}
}

func number(into *int, least int) Setter {
	return func(value string) string {
		n, err := strconv.ParseInt(value, 10, 32)
		if err != nil || int(n) < least {
			return fmt.Sprintf("Give a whole number of at least %d.", least)
		}
		*into = int(n)
		return ""
	}
}

func numbersIn(value string) (numbers []float64) {
	for _, written := range aNumber.FindAllString(value, -1) {
		n, _ := strconv.ParseFloat(written, 64) // Too many digits give an infinity, which no check passes.
		numbers = append(numbers, n)
	}
	return numbers
}

func dollars(into *float64) Setter {
	return func(value string) string {
		amount, err := strconv.ParseFloat(strings.TrimPrefix(value, "$"), 64)
		if valid := amount > 0 && amount <= 1e6; err != nil || !valid {
			return "Give an amount in US dollars, such as 0.50."
		}
		*into = amount
		return ""
	}
}

func choice(into *string, choices ...string) Setter {
	return func(value string) string {
		if !slices.Contains(choices, value) {
			return "Give one of " + strings.Join(choices, ", ") + "."
		}
		*into = value
		return ""
	}
}

func duration(into *time.Duration) Setter {
	return func(value string) string {
		if _, err := strconv.ParseFloat(value, 64); err == nil {
			value += "s"
		}
		d, err := time.ParseDuration(value)
		if err != nil || d <= 0 || d > 24*time.Hour {
			return "Give a number of seconds, or a time such as 2m, of up to a day."
		}
		*into = d
		return ""
	}
}

func schema(into **jsonschema.Schema) Setter {
	return func(value string) string {
		var read jsonschema.Schema
		data, err := inlineOrFile(value)
		if err == nil {
			err = json.Unmarshal(data, &read)
		}
		if err == nil {
			_, err = read.Resolve(nil)
		}
		if err != nil {
			return fmt.Sprintf("Give a JSON Schema, or the path of a file that holds one: %v.", err)
		}
		*into = &read
		return ""
	}
}

func inlineOrFile(value string) ([]byte, error) {
	if strings.HasPrefix(strings.TrimSpace(value), "{") {
		return []byte(value), nil
	}
	return readText(strings.TrimPrefix(value, "@"))
}

func readText(path string) ([]byte, error) {
	data, err := readFile(path)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	return data, err
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("it is larger than the limit of %d MB", maxFileBytes>>20)
	}
	return data, err
}
