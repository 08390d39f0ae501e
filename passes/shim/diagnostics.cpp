// Hands errors, warnings and remarks to the host's diagnostic handler.
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Module.h"

using namespace llvm;

// Mirrors `llvm::host::RawMessage` in Rust.
struct Message {
  const char *Body, *WithLocation, *File, *Directory;
  unsigned Line, Column;
  LLVMValueRef Function;
  bool IsError, AsInlineAsm;
};

namespace {
// clang places these kinds in the source by itself; other hosts call `print`.
template <typename Kind> struct InFunction : Kind {
  const char *Text;
  template <typename... Parts> InFunction(const char *Text, const Parts &...Rest) : Kind(Rest...), Text(Text) {}
  void print(DiagnosticPrinter &Out) const override { Out << Text; }
};

struct InModule : DiagnosticInfo {
  const char *Text;
  static int kind() {
    static const int Kind = getNextAvailablePluginDiagnosticKind();
    return Kind;
  }
  InModule(DiagnosticSeverity S, const char *Text) : DiagnosticInfo(kind(), S), Text(Text) {}
  void print(DiagnosticPrinter &Out) const override { Out << Text; }
};

} // namespace

extern "C" {

void np_diagnose(LLVMModuleRef M, const Message *What, bool MoreFollow) {
  LLVMContext &Context = unwrap(M)->getContext();
  auto Send = [&](const DiagnosticInfo &Info) {
    // With no handler LLVM exits at the first error, so only the last one goes that way.
    if (!What->IsError || !MoreFollow)
      Context.diagnose(Info);
    else if (!const_cast<DiagnosticHandler *>(Context.getDiagHandlerPtr())->handleDiagnostics(Info))
      errs() << "error: " << What->WithLocation << "\n";
  };
  DiagnosticSeverity Severity = What->IsError ? DS_Error : DS_Warning;
  if (What->AsInlineAsm)
    return Send(DiagnosticInfoInlineAsm(0, What->WithLocation, Severity));
  if (!What->Function)
    return Send(InModule(Severity, What->WithLocation));
  Function &F = *unwrap<Function>(What->Function);
  DebugLoc At;
  if (What->Line && F.getSubprogram()) {
    DIFile *File = DIFile::get(Context, What->File, What->Directory);
    At = DILocation::get(Context, What->Line, What->Column, DILexicalBlockFile::get(Context, F.getSubprogram(), File, 0));
  }
  // Only the second kind has a -W switch in clang.
  if (What->IsError)
    Send(InFunction<DiagnosticInfoUnsupported>(What->WithLocation, F, Twine(What->Body), DiagnosticLocation(At)));
  else
    Send(InFunction<DiagnosticInfoOptimizationFailure>(What->WithLocation, F, DiagnosticLocation(At), Twine(What->Body)));
}

const char *np_scope_function_name(LLVMMetadataRef Scope, size_t *Length) {
  DISubprogram *F = unwrap<DILocalScope>(Scope)->getSubprogram();
  StringRef Name = F->getLinkageName().empty() ? F->getName() : F->getLinkageName();
  *Length = Name.size();
  return Name.data();
}

bool np_host_has_errors(LLVMModuleRef M) { return unwrap(M)->getContext().getDiagHandlerPtr()->HasErrors; }

bool np_wants_remarks(LLVMModuleRef M, const char *Pass) {
  LLVMContext &Context = unwrap(M)->getContext();
  return Context.getLLVMRemarkStreamer() || Context.getDiagHandlerPtr()->isAnyRemarkEnabled(Pass);
}

void np_remark(LLVMValueRef At, const char *Pass, bool Missed, size_t Depth, const char *Text) {
  const Instruction *I = unwrap<Instruction>(At);
  DebugLoc Line = I->getDebugLoc();
  while (Depth--)
    Line = Line.getInlinedAt();
  if (Missed)
    I->getContext().diagnose(OptimizationRemarkMissed(Pass, "NearMiss", Line, I->getParent()) << Text);
  else
    I->getContext().diagnose(OptimizationRemark(Pass, "Rewrite", Line, I->getParent()) << Text);
}
}
