// Checks the types of Go packages, and writes a profile of that: typecheck cpu|heap FILE PACKAGE…
package main

import (
	"go/importer"
	"go/token"
	"log"
	"os"
	"runtime"
	"runtime/pprof"
)

func main() {
	out, err := os.Create(os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	if os.Args[1] == "cpu" {
		pprof.StartCPUProfile(out)
		defer pprof.StopCPUProfile()
	} else {
		runtime.MemProfileRate = 1
		defer pprof.Lookup("allocs").WriteTo(out, 0)
		defer runtime.GC()
	}
	packages := importer.ForCompiler(token.NewFileSet(), "source", nil)
	for _, name := range os.Args[3:] {
		if _, err := packages.Import(name); err != nil {
			log.Print(err)
		}
	}
}
