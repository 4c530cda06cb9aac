package main

import (
	"encoding/binary"
	"slices"
)

// target is the local in which Go keeps the number of the block to go to.
const target = 0

func threadModule(module []byte) ([]byte, error) {
	const headerSize, codeSection = 8, 10
	r := reader{rest: module}
	out := slices.Clone(r.take(headerSize))
	for len(r.rest) > 0 {
		id, content := r.take(1)[0], r.sized()
		if id == codeSection && r.err == nil {
			var err error
			if content, err = threadCode(content); err != nil {
				return nil, err
			}
		}
		out = appendSized(append(out, id), content)
	}
	return out, r.err
}

func threadCode(section []byte) ([]byte, error) {
	r := reader{rest: section}
	out := binary.AppendUvarint(nil, r.number())
	for len(r.rest) > 0 {
		body, err := threadFunction(r.sized())
		if err != nil {
			return nil, err
		}
		out = appendSized(out, body)
	}
	return out, r.err
}

func threadFunction(body []byte) ([]byte, error) {
	r := reader{rest: body}
	for groups := r.number(); groups > 0 && r.err == nil; groups-- { // of locals: a count and a type
		r.number()
		r.take(1)
	}
	out := slices.Clone(body[:len(body)-len(r.rest)])
	var code []instruction
	for len(r.rest) > 0 {
		code = append(code, r.instruction())
	}
	if r.err != nil {
		return nil, r.err
	}
	for _, in := range thread(code) {
		out = append(out, in.encoded...)
	}
	return out, nil
}

// dispatch is the start of a function as Go writes it: a loop, a block for each target, and a table that leaves one of those blocks.
type dispatch struct {
	table  int // its index in the code
	blocks int
}

// findDispatch reports false unless nothing but the table reads the target, so that a jump need not set that.
func findDispatch(code []instruction) (d dispatch, found bool) {
	readsTarget := func(in instruction) bool { return in.opcode == opLocalGet && in.operand == target }
	read := slices.IndexFunc(code, readsTarget)
	if read < 0 || read+1 == len(code) || code[read+1].opcode != opBrTable || slices.ContainsFunc(code[read+1:], readsTarget) {
		return d, false
	}
	start := read - 1
	for start >= 0 && code[start].opcode == opBlock {
		start--
	}
	return dispatch{read + 1, read - 1 - start}, start >= 0 && code[start].opcode == opLoop
}

// thread replaces each jump by way of the table with a branch, if the block that the table would leave is still open there.
func thread(code []instruction) []instruction {
	d, found := findDispatch(code)
	if !found {
		return code
	}
	labels, out := code[d.table].labels, slices.Clone(code[:d.table+1])
	// Depths count from the loop, which is 0. The table's blocks are open down to the least depth so far.
	depth, open := d.blocks, d.blocks
	for _, in := range code[d.table+1:] {
		switch in.opcode {
		case opBlock, opLoop, opIf:
			depth++
		case opEnd:
			depth--
			open = min(open, depth)
		case opBr:
			number, isJump := targetSetBy(out[len(out)-2:])
			if !isJump || open < 0 || in.operand != uint64(depth) {
				break
			}
			if left := d.blocks - int(labels[min(number, uint64(len(labels)-1))]); 0 < left && left <= open {
				out, in.encoded = out[:len(out)-2], binary.AppendUvarint([]byte{opBr}, uint64(depth-left))
			}
		}
		out = append(out, in)
	}
	return out
}

func targetSetBy(pair []instruction) (number uint64, sets bool) {
	constant, set := pair[0], pair[1]
	isNegative := constant.encoded[len(constant.encoded)-1]&0x40 != 0
	return constant.operand, constant.opcode == opI32Const && !isNegative && set.opcode == opLocalSet && set.operand == target
}
