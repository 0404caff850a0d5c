// Writes the stubs in assembly, since they pass on arguments whose types they
// do not know. Shipped/Lazy.h declares the structures that are laid out here.

#include "StubLibrary.h"
#include "spancc/Support/Message.h"
#include "llvm/MC/MCAsmBackend.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCObjectFileInfo.h"
#include "llvm/MC/MCObjectWriter.h"
#include "llvm/MC/MCParser/MCAsmParser.h"
#include "llvm/MC/MCParser/MCTargetAsmParser.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Host.h"

namespace spancc {

using llvm::formatv;

/// {0} is the function and {1} its fallback. Once bound, a call costs a load, a
/// test and a jump. r11 carries no argument.
static constexpr const char *Stub = R"(
  .text
  .p2align 4
  .globl {0}
  .hidden {0}
  .type {0}, @function
{0}:
  endbr64
  movq .Lfunction.{0}(%rip), %r11
  testq %r11, %r11
  jz 1f
  jmp *%r11
1:
  leaq .Lfunction.{0}(%rip), %r11
  jmp .Lfirst_call
  .size {0}, . - {0}
  .data
.Lfunction.{0}:
  .quad 0, .Llibrary, .Lfallback{1}, .Lname.{0}
  .section .rodata
.Lname.{0}:
  .asciz "{0}"
)";

/// Keeps the argument registers across the call of {0}.
static constexpr const char *FirstCall = R"(
  .text
.Lfirst_call:
  .cfi_startproc
  .irp reg, rax, rdi, rsi, rdx, rcx, r8, r9
  pushq %\reg
  .cfi_adjust_cfa_offset 8
  .endr
  subq $128, %rsp
  .cfi_adjust_cfa_offset 128
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
  movups %xmm\n, 16 * \n(%rsp)
  .endr
  movq %r11, %rdi
  call {0}
  movq %rax, %r11
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
  movups 16 * \n(%rsp), %xmm\n
  .endr
  addq $128, %rsp
  .cfi_adjust_cfa_offset -128
  .irp reg, r9, r8, rcx, rdx, rsi, rdi, rax
  popq %\reg
  .cfi_adjust_cfa_offset -8
  .endr
  jmp *%r11
  .cfi_endproc
  .section .note.GNU-stack, "", @progbits
)";

/// {0} is the status. The labels count as the enumerators of Fallback do.
static constexpr const char *Fallbacks = R"(
  .text
.Lfallback0: # Status
  movl ${0}, %eax
  ret
.Lfallback1: # Text
  leaq .Ltext(%rip), %rax
  ret
.Lfallback2: # Zero
  xorl %eax, %eax
  xorps %xmm0, %xmm0
  ret
.Lfallback3: # Count
  testq %rdi, %rdi
  jz .Lfallback0
  movl $0, (%rdi)
  jmp .Lfallback0
.Lfallback4: # OutText
  testq %rsi, %rsi
  jz .Lfallback0
  leaq .Ltext(%rip), %rax
  movq %rax, (%rsi)
  jmp .Lfallback0
.Lfallback5: # Channel
  movl %esi, (%rdi)
  movl %edx, 4(%rdi)
  movl %ecx, 8(%rdi)
  movl %r8d, 12(%rdi)
  movl %r9d, 16(%rdi)
  movq %rdi, %rax
  ret
)";

/// What LazyRegistration.c needs. The queue's name, {0}, holds the version of
/// its layout and the soname, so that only those who agree share it.
static constexpr const char *RuntimeData = R"(
  .globl SpanccLazyRuntime, SpanccLazyQueue
  .hidden SpanccLazyRuntime, SpanccLazyQueue
  .set SpanccLazyRuntime, .Llibrary
  .data
SpanccLazyQueue:
  .quad {0}
  .bss
  .p2align 4
  .weak {0}
  .type {0}, @object
  .size {0}, 64
{0}:
  .zero 64
)";

static void printString(StringRef Label, const Twine &Text,
                        llvm::raw_ostream &Out) {
  Out << "  .section .rodata\n" << Label << ":\n  .asciz \"";
  Out.write_escaped(Text.str()) << "\"\n";
}

static void printLibrary(const StubLibrary &Library, llvm::raw_ostream &Out) {
  Out << "  .data\n  .p2align 3\n"
      << ".Llibrary:\n  .quad 0, 0, .Lsoname, .Lneeds\n.Lneeds:\n";
  for (size_t I = 0; I < Library.Needs.size(); ++I)
    Out << "  .quad .Lneed" << I << '\n';
  Out << "  .quad 0\n";
  for (const auto &[I, Name] : llvm::enumerate(Library.Needs))
    printString(".Lneed" + std::to_string(I), Name, Out);
  printString(".Lsoname", Library.Soname, Out);
  printString(".Ltext",
              Library.Info->AbsentName + " (" + Library.Soname +
                  " is not installed)",
              Out);
}

static std::string stubSource(const StubLibrary &Library) {
  std::string Source;
  llvm::raw_string_ostream Out(Source);
  bool IsRuntime = Library.Info->isRuntime();
  printLibrary(Library, Out);
  Out << formatv(FirstCall,
                 IsRuntime ? "spanccLazyBindRuntime" : "spanccLazyBind")
      << formatv(Fallbacks, Library.Info->AbsentStatus);
  if (IsRuntime)
    Out << formatv(RuntimeData, "\"spancc.lazy.1." + Library.Soname + '"');
  for (const auto &[Name, Result] : Library.Functions)
    Out << formatv(Stub, Name, static_cast<unsigned>(Result));
  return Source;
}

static Expected<std::string> assemble(const llvm::Triple &Triple,
                                      StringRef Source) {
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmParser();
  std::string Problem;
  const llvm::Target *Target =
      llvm::TargetRegistry::lookupTarget(Triple, Problem);
  if (!Target)
    return makeError(Problem);

  llvm::MCTargetOptions Options;
  std::unique_ptr<llvm::MCRegisterInfo> Registers(
      Target->createMCRegInfo(Triple));
  std::unique_ptr<llvm::MCAsmInfo> Syntax(
      Target->createMCAsmInfo(*Registers, Triple, Options));
  std::unique_ptr<llvm::MCSubtargetInfo> CPU(
      Target->createMCSubtargetInfo(Triple, "", ""));
  std::unique_ptr<llvm::MCInstrInfo> Instructions(Target->createMCInstrInfo());
  llvm::SourceMgr Sources;
  Sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(Source), {});
  llvm::MCContext Context(Triple, Syntax.get(), Registers.get(), CPU.get(),
                          &Sources, &Options);
  std::unique_ptr<llvm::MCObjectFileInfo> FileInfo(
      Target->createMCObjectFileInfo(Context, /*PIC=*/true));
  Context.setObjectFileInfo(FileInfo.get());

  SmallString<0> Object;
  llvm::raw_svector_ostream Out(Object);
  std::unique_ptr<llvm::MCAsmBackend> Backend(
      Target->createMCAsmBackend(*CPU, *Registers, Options));
  std::unique_ptr<llvm::MCObjectWriter> Writer =
      Backend->createObjectWriter(Out);
  std::unique_ptr<llvm::MCStreamer> Streamer(Target->createMCObjectStreamer(
      Triple, Context, std::move(Backend), std::move(Writer),
      std::unique_ptr<llvm::MCCodeEmitter>(
          Target->createMCCodeEmitter(*Instructions, Context)),
      *CPU));
  std::unique_ptr<llvm::MCAsmParser> Parser(
      llvm::createMCAsmParser(Sources, Context, *Streamer, *Syntax));
  std::unique_ptr<llvm::MCTargetAsmParser> TargetParser(
      Target->createMCAsmParser(*CPU, *Parser, *Instructions, Options));
  Parser->setTargetParser(*TargetParser);
  if (Parser->Run(/*NoInitialTextSection=*/false))
    return makeError("the lazy stubs do not assemble");
  return std::string(Object);
}

Expected<std::string> assembleStubs(const StubLibrary &Library) {
  llvm::Triple Host(llvm::sys::getProcessTriple());
  if (Host.getArch() != llvm::Triple::x86_64)
    return makeError("lazy CUDA exists only for x86-64; link with "
                     "--cudart=static, which also starts without a driver");
  return assemble(Host, stubSource(Library));
}

} // namespace spancc
