// Prints, as JSON, the API types that Kubernetes' Go modules declare.
//
//	declarations MODULE=FOLDER...
//
// It parses and does not compile, which is quicker and keeps the comments that name a field's feature gate.
package main

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"log"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

type Field struct {
	Tag  string `json:"tag"`
	Name string `json:"name"`
	Type string `json:"type"`
	Doc  string `json:"doc"`
}

type Type struct {
	Doc        string            `json:"doc"`
	Fields     []Field           `json:"fields,omitempty"`
	Underlying string            `json:"underlying,omitempty"`
	Constants  map[string]string `json:"constants,omitempty"`
	Lifecycle  map[string]string `json:"lifecycle,omitempty"`
}

var (
	versionFolder = regexp.MustCompile(`^v\d+((alpha|beta)\d+)?$`)
	skippedFile   = regexp.MustCompile(`_test\.go$|\.pb\.go$|swagger|deepcopy|conversion|validations`)
	types         = map[string]*Type{}
	groups        = map[string]string{}
)

func typeNamed(name string) *Type {
	if types[name] == nil {
		types[name] = &Type{Constants: map[string]string{}, Lifecycle: map[string]string{}}
	}
	return types[name]
}

type source struct {
	pkg     string
	imports map[string]string
}

// A type's full name, after "[]" for each list and "{}" for each map around it.
func (s source) nameOf(expr ast.Expr) string {
	switch e := expr.(type) {
	case *ast.StarExpr:
		return s.nameOf(e.X)
	case *ast.ArrayType:
		return "[]" + s.nameOf(e.Elt)
	case *ast.MapType:
		return "{}" + s.nameOf(e.Value)
	case *ast.SelectorExpr:
		return s.imports[e.X.(*ast.Ident).Name] + "." + e.Sel.Name
	case *ast.Ident:
		return s.pkg + "." + e.Name
	}
	return ""
}

func literal(expr ast.Expr) (string, bool) {
	if basic, ok := expr.(*ast.BasicLit); ok {
		text, err := strconv.Unquote(basic.Value)
		return text, err == nil
	}
	return "", false
}

func (s source) readType(spec *ast.TypeSpec, doc string) {
	declared := typeNamed(s.nameOf(spec.Name))
	declared.Doc = doc + spec.Doc.Text()
	structure, ok := spec.Type.(*ast.StructType)
	if !ok {
		declared.Underlying = s.nameOf(spec.Type)
		return
	}
	for _, field := range structure.Fields.List {
		read := Field{Type: s.nameOf(field.Type), Doc: field.Doc.Text()}
		if field.Tag != nil {
			read.Tag, _ = literal(field.Tag)
		}
		if len(field.Names) > 0 {
			read.Name = field.Names[0].Name
		}
		declared.Fields = append(declared.Fields, read)
	}
}

func (s source) readConstant(spec *ast.ValueSpec) {
	if len(spec.Values) != 1 {
		return
	}
	owner, value := spec.Type, spec.Values[0]
	if call, ok := value.(*ast.CallExpr); ok && len(call.Args) == 1 {
		owner, value = call.Fun, call.Args[0]
	}
	text, ok := literal(value)
	if ok && spec.Names[0].Name == "GroupName" {
		groups[s.pkg] = text
	} else if ok && owner != nil {
		typeNamed(s.nameOf(owner)).Constants[text] = spec.Doc.Text()
	}
}

// Such a method is a single `return MAJOR, MINOR`.
func (s source) readLifecycle(method *ast.FuncDecl) {
	step, ok := strings.CutPrefix(method.Name.Name, "APILifecycle")
	if !ok || step == "Replacement" {
		return
	}
	minor := method.Body.List[0].(*ast.ReturnStmt).Results[1].(*ast.BasicLit).Value
	typeNamed(s.nameOf(method.Recv.List[0].Type)).Lifecycle[strings.ToLower(step)] = "1." + minor
}

func readFile(name, pkg string) error {
	file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	s := source{pkg, map[string]string{}}
	for _, spec := range file.Imports {
		imported, _ := literal(spec.Path)
		alias := path.Base(imported)
		if spec.Name != nil {
			alias = spec.Name.Name
		}
		s.imports[alias] = imported
	}
	for _, declaration := range file.Decls {
		switch d := declaration.(type) {
		case *ast.FuncDecl:
			s.readLifecycle(d)
		case *ast.GenDecl:
			for _, spec := range d.Specs {
				if typeSpec, ok := spec.(*ast.TypeSpec); ok {
					s.readType(typeSpec, d.Doc.Text())
				} else if valueSpec, ok := spec.(*ast.ValueSpec); ok && d.Tok == token.CONST {
					s.readConstant(valueSpec)
				}
			}
		}
	}
	return nil
}

func main() {
	for _, argument := range os.Args[1:] {
		module, root, _ := strings.Cut(argument, "=")
		err := filepath.WalkDir(root, func(name string, _ fs.DirEntry, err error) error {
			folder := filepath.Dir(name)
			isSource := strings.HasSuffix(name, ".go") && !skippedFile.MatchString(filepath.Base(name))
			if err != nil || !isSource || !versionFolder.MatchString(filepath.Base(folder)) {
				return err
			}
			return readFile(name, module+strings.TrimPrefix(folder, root))
		})
		if err != nil {
			log.Fatal(err)
		}
	}
	if err := json.NewEncoder(os.Stdout).Encode(map[string]any{"types": types, "groups": groups}); err != nil {
		log.Fatal(err)
	}
}
