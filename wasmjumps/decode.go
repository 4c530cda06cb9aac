package main

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// Opcodes, from the specification of the binary format.
const (
	opBlock    = 0x02
	opLoop     = 0x03
	opIf       = 0x04
	opEnd      = 0x0b
	opBr       = 0x0c
	opBrIf     = 0x0d
	opBrTable  = 0x0e
	opCall     = 0x10
	opIndirect = 0x11
	opLocalGet = 0x20
	opLocalSet = 0x21
	opI32Const = 0x41
	opI64Const = 0x42
	opF32Const = 0x43
	opF64Const = 0x44
	opPrefix   = 0xfc
)

var errCutShort = errors.New("the module is cut short")

// reader takes values from the front of some bytes. After an error it is empty.
type reader struct {
	rest []byte
	err  error
}

func (r *reader) fail(err error) {
	if r.err == nil {
		r.rest, r.err = nil, err
	}
}

func (r *reader) take(count uint64) []byte {
	if count > uint64(len(r.rest)) {
		r.fail(errCutShort)
		return nil
	}
	taken := r.rest[:count]
	r.rest = r.rest[count:]
	return taken
}

// number reads a LEB128. A negative one comes out as some large number.
func (r *reader) number() (value uint64) {
	for shift := 0; len(r.rest) > 0; shift += 7 {
		next := r.take(1)[0]
		value |= uint64(next&0x7f) << shift
		if next < 0x80 {
			return value
		}
	}
	r.fail(errCutShort)
	return 0
}

// sized reads a length, and that many bytes.
func (r *reader) sized() []byte { return r.take(r.number()) }

func appendSized(out, content []byte) []byte {
	return append(binary.AppendUvarint(out, uint64(len(content))), content...)
}

type instruction struct {
	opcode  byte
	operand uint64   // the first, if there is one
	labels  []uint64 // of a br_table, with its default last
	encoded []byte
}

// instruction knows those that Go's compiler writes, and refuses others, whose length it could not tell.
func (r *reader) instruction() instruction {
	start := r.rest
	in := instruction{opcode: r.take(1)[0]}
	switch op := in.opcode; {
	case op == opBlock, op == opLoop, op == opIf, op == opBr, op == opBrIf, op == opCall, op == opI32Const, op == opI64Const,
		opLocalGet <= op && op <= 0x24, op == 0x3f, op == 0x40: // variables, and the memory's size
		in.operand = r.number()
	case op == opIndirect, 0x28 <= op && op <= 0x3e: // loads and stores
		r.number()
		r.number()
	case op == opBrTable:
		for count := r.number(); uint64(len(in.labels)) <= count && r.err == nil; {
			in.labels = append(in.labels, r.number())
		}
	case op == opF32Const:
		r.take(4)
	case op == opF64Const:
		r.take(8)
	case op == opPrefix:
		r.prefixed()
	case op <= 0x01, op == 0x05, op == opEnd, op == 0x0f, op == 0x1a, op == 0x1b, 0x45 <= op && op <= 0xc4: // no operands
	default:
		r.fail(fmt.Errorf("the module has the unknown opcode %#x", op))
	}
	in.encoded = start[:len(start)-len(r.rest)]
	return in
}

func (r *reader) prefixed() {
	const lastConversion, memoryCopy, memoryFill = 7, 10, 11
	switch op := r.number(); {
	case op == memoryCopy:
		r.take(2)
	case op == memoryFill:
		r.take(1)
	case op > lastConversion:
		r.fail(fmt.Errorf("the module has the unknown opcode 0xfc %d", op))
	}
}
