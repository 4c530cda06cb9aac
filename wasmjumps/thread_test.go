package main

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"
)

// maze returns a function as Go's compiler would write it, whose blocks jump to each other by chance.
// It takes the block to start at and a seed, and returns a checksum of its path.
func maze(random *rand.Rand) (body []byte, jumpsAhead int) {
	const sum, steps, i32, void, add, mul, and, shift, above, ret = 1, 2, 0x7f, 0x40, 0x6a, 0x6c, 0x71, 0x76, 0x4b, 0x0f
	blocks := 2 + random.IntN(200)
	constant := func(value int) []byte { return []byte{opI32Const, byte(value) | 0x80, byte(value >> 7)} }
	body = append([]byte{1, 1, i32, opLoop, void}, slices.Repeat([]byte{opBlock, void}, blocks)...)
	body = binary.AppendUvarint(append(body, opLocalGet, target, opBrTable), uint64(blocks-1))
	for label := range blocks {
		body = binary.AppendUvarint(body, uint64(label))
	}
	for at := range blocks {
		to := random.IntN(blocks)
		if to > at {
			jumpsAhead++
		}
		body = slices.Concat(body, []byte{opEnd, opLocalGet, sum}, constant(31), []byte{mul}, constant(at), []byte{add, opLocalSet, sum},
			[]byte{opLocalGet, steps}, constant(1), []byte{add, opLocalSet, steps, opLocalGet, steps}, constant(500),
			[]byte{above, opIf, void, opLocalGet, sum, ret, opEnd},
			[]byte{opLocalGet, sum}, constant(3), []byte{shift}, constant(1), []byte{and, opIf, void}, constant(to), []byte{opLocalSet, target, opBr})
		body = append(binary.AppendUvarint(body, uint64(blocks-at)), opEnd)
	}
	return append(body, opEnd, opLocalGet, sum, opEnd), jumpsAhead
}

func moduleOf(body []byte) []byte {
	const start = "\x00asm\x01\x00\x00\x00" + "\x01\x07\x01\x60\x02\x7f\x7f\x01\x7f" + "\x03\x02\x01\x00" + "\x07\x05\x01\x01f\x00\x00" + "\x0a"
	return appendSized([]byte(start), appendSized([]byte{1}, body))
}

func TestThreadedCodeTakesTheSamePaths(t *testing.T) {
	runtime := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
	pathsOf := func(module []byte) (sums []uint64) {
		instance, err := runtime.Instantiate(t.Context(), module)
		if err != nil {
			t.Fatal(err)
		}
		for start := range uint64(20) {
			results, err := instance.ExportedFunction("f").Call(t.Context(), start, 7*start)
			if err != nil {
				t.Fatal(err)
			}
			sums = append(sums, results[0])
		}
		return sums
	}
	for seed := range uint64(100) {
		body, jumpsAhead := maze(rand.New(rand.NewPCG(seed, 0)))
		before := moduleOf(body)
		after, err := threadModule(before)
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(pathsOf(before), pathsOf(after)) {
			t.Fatalf("seed %d: the paths differ", seed)
		}
		const leastSaved = 5 // the constant and the set; a label may lose a byte too
		if saved := len(before) - len(after); saved < leastSaved*jumpsAhead {
			t.Fatalf("seed %d: %d jumps ahead saved only %d bytes", seed, jumpsAhead, saved)
		}
	}
}

func TestBadModulesAreRefused(t *testing.T) {
	body, _ := maze(rand.New(rand.NewPCG(1, 0)))
	whole := moduleOf(body)
	for want, module := range map[string][]byte{"cut short": whole[:len(whole)-1], "unknown opcode 0xfd": moduleOf([]byte{0, 0xfd, 0, opEnd})} {
		if _, err := threadModule(module); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error with %q, got %v", want, err)
		}
	}
}
