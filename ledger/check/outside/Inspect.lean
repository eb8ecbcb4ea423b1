/- Usage: lean --run Inspect.lean NAME MODULE...
Prints what NAME is, as JSON. The modules are loaded as data, so their macros cannot rewrite this file. -/
import Lean
open Lean

/-- Follows the stored proof terms themselves, and trusts no summary that a module exports. -/
partial def axiomsOf (env : Environment) (start : Name) : Array Name := Id.run do
  let mut seen : NameSet := {}
  let mut axioms := #[]
  let mut waiting := #[start]
  while !waiting.isEmpty do
    let name := waiting[waiting.size - 1]!
    waiting := waiting.pop
    if seen.contains name then continue
    seen := seen.insert name
    let some info := env.find? name | axioms := axioms.push name; continue
    waiting := waiting ++ info.type.getUsedConstants
    match info with
    | .axiomInfo _ => axioms := axioms.push name
    | .thmInfo value => waiting := waiting ++ value.value.getUsedConstants
    | .defnInfo value => waiting := waiting ++ value.value.getUsedConstants
    | .opaqueInfo value => waiting := waiting ++ value.value.getUsedConstants
    | .inductInfo value => waiting := waiting ++ value.ctors.toArray
    | _ => pure ()
  return axioms

def describe (name : Name) : MetaM Json := do
  let env ← getEnv
  let some info := env.find? name | return Json.mkObj [("found", false)]
  return Json.mkObj [
    ("found", true),
    ("proposition", ← Meta.isProp info.type),
    ("unsafe", info.isUnsafe || info.isPartial),
    ("statement", toString (← PrettyPrinter.ppSignature name).fmt),
    ("axioms", toJson ((axiomsOf env name).map toString))]

unsafe def main (arguments : List String) : IO Unit := do
  initSearchPath (← findSysroot)
  enableInitializersExecution
  let imports := arguments.tail!.toArray.map fun name => ({ module := name.toName } : Import)
  let env ← importModules imports {} (loadExts := true)
  let context : Core.Context := { fileName := "", fileMap := default, maxHeartbeats := 0 }
  let (answer, _) ← (describe arguments.head!.toName).run'.toIO context { env }
  IO.println answer.compress
