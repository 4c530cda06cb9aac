package rules

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"
)

// The linters have no rule for these.
func TestControlFlowIsPlain(t *testing.T) {
	for _, folder := range []string{"core", "relay", "wasm"} {
		for name, file := range sources(t, folder) {
			source := read(t, name)
			for node := range ast.Preorder(file) {
				if fault := styleFault(node); fault != "" {
					t.Errorf("%s:%d: %s", name, 1+strings.Count(source[:node.Pos()-file.FileStart], "\n"), fault)
				}
			}
		}
	}
}

func TestEachStyleRuleCanFail(t *testing.T) {
	for code, faulty := range map[string]bool{
		`_ = map[bool]int{true: 1}[ok]`:        true,
		`if n++; n > 3 {}`:                     true,
		`if p.x = 1; ok {}`:                    true,
		`switch show(); { case ok: }`:          true,
		`if err == nil { err = next() }`:       true,
		`if p.x, err = next(); err != nil {}`:  false,
		`switch n := count(); { case n > 1: }`: false,
		`if err == nil { return }`:             false,
	} {
		file, err := parser.ParseFile(token.NewFileSet(), "", "package p; func f() {"+code+"}", 0)
		if err != nil {
			t.Fatal(err)
		}
		if found := slices.ContainsFunc(slices.Collect(ast.Preorder(file)), func(n ast.Node) bool { return styleFault(n) != "" }); found != faulty {
			t.Errorf("%s: found a fault: %t", code, found)
		}
	}
}

func styleFault(node ast.Node) string {
	const hidden = "the statement before the condition must only set a variable that the condition tests"
	switch n := node.(type) {
	case *ast.MapType:
		if types.ExprString(n.Key) == "bool" {
			return "use if in place of map[bool]"
		}
	case *ast.IfStmt:
		if hidesWork(n.Init, n.Cond) {
			return hidden
		}
		if types.ExprString(n.Cond) == "err == nil" && slices.ContainsFunc(n.Body.List, setsErr) {
			return "return early in place of chaining if err == nil"
		}
	case *ast.SwitchStmt:
		tests := []ast.Expr{n.Tag}
		for _, clause := range n.Body.List {
			tests = append(tests, clause.(*ast.CaseClause).List...)
		}
		if hidesWork(n.Init, tests...) {
			return hidden
		}
	}
	return ""
}

func hidesWork(init ast.Stmt, tests ...ast.Expr) bool {
	assignment, ok := init.(*ast.AssignStmt)
	if !ok {
		return init != nil
	}
	for _, test := range tests {
		if test == nil {
			continue
		}
		for node := range ast.Preorder(test) {
			if name, ok := node.(*ast.Ident); ok && assigns(assignment, name.Name) {
				return false
			}
		}
	}
	return true
}

func setsErr(statement ast.Stmt) bool {
	if inner, ok := statement.(*ast.IfStmt); ok {
		statement = inner.Init
	}
	assignment, ok := statement.(*ast.AssignStmt)
	return ok && assignment.Tok == token.ASSIGN && assigns(assignment, "err")
}

func assigns(assignment *ast.AssignStmt, name string) bool {
	return slices.ContainsFunc(assignment.Lhs, func(left ast.Expr) bool { return types.ExprString(left) == name })
}
