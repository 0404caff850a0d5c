#include "Stubs.h"
#include "Modules.h"
#include "spancc/Support/File.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <set>

namespace spancc {

static constexpr llvm::StringLiteral Preamble = R"(
#define IN(name) __attribute__((section(name), used))
struct Wrapper { int magic, version; const void *data; const void **modules; };
typedef void Callback(void **handle);
enum { WrapperMagic = 0x466243b1 };
)";

// Each module's constructor calls its own function here. The last to do so
// registers the linked code, and then lets every module register its kernels.
// The driver links the modules' own PTX where the linked code does not fit.
static constexpr llvm::StringLiteral LinkStub = R"(
void **__cudaRegisterFatBinary(const void *);
void __cudaRegisterFatBinaryEnd(void **);
void __cudaUnregisterFatBinary(void **);
int atexit(void (*)(void));

static const void *modules[ModuleCount + 1];
static Callback *callbacks[ModuleCount + 1];
static int count;
static void **handle;
IN(".nv_fatbin") static const long long fatbin[1] = {0};
IN(".nvFatBinSegment")
static struct Wrapper wrapper = {WrapperMagic, 2, fatbin, modules};

static void finish(void) { __cudaUnregisterFatBinary(handle); }

__attribute__((unused))
static void add(const struct Wrapper *module, Callback *callback) {
  int i;
  modules[count] = module->data;
  callbacks[count] = callback;
  if (++count < ModuleCount)
    return;
  handle = __cudaRegisterFatBinary(&wrapper);
  atexit(finish);
  for (i = 0; i < count; ++i)
    callbacks[i](handle);
  __cudaRegisterFatBinaryEnd(handle);
}

/* The "def" tells a later nvlink that the module has been linked. */
#define MODULE(id)                                                            \
  extern const struct Wrapper __fatbinwrap##id;                               \
  IN("__nv_module_id") __attribute__((aligned(1)))                            \
  static const char name##id[] = "def " #id;                                  \
  void __cudaRegisterLinkedBinary##id(Callback *callback) {                   \
    add(&__fatbinwrap##id, callback);                                         \
  }
)";

static constexpr llvm::StringLiteral ModuleStub = R"(
IN("__nv_relfatbin") static const long long fatbin[1] = {0};
static void nothing(void **handle) { (void)handle; }

#define MODULE(id)                                                            \
  IN("__nv_module_id") static const char name[] = #id;                        \
  IN(".nvFatBinSegment")                                                      \
  struct Wrapper __fatbinwrap##id = {WrapperMagic, 1, fatbin, 0};             \
  void __cudaRegisterLinkedBinary##id(Callback *, const void *, const void *, \
                                      Callback *);                            \
  __attribute__((constructor)) static void start(void) {                      \
    __cudaRegisterLinkedBinary##id(nothing, &__fatbinwrap##id, name, nothing);\
  }
)";

static std::string formatStub(StringRef Body,
                              const std::set<std::string> &IDs) {
  std::string Text = llvm::formatv("{0}enum {{ ModuleCount = {1} };\n{2}",
                                   Preamble, IDs.size(), Body);
  for (StringRef ID : IDs)
    Text += "MODULE(" + ID.str() + ")\n";
  return Text;
}

/// nvlink makes the ID of a file that has none from its path.
static bool isIDOfFile(StringRef ID, StringRef Path) {
  std::string Name = llvm::sys::path::filename(Path).str();
  std::ranges::replace_if(Name, std::not_fn(llvm::isAlnum), '_');
  return ID.ends_with("_" + Name);
}

static Expected<std::string> formatLinkStub(const LinkedModules &Linked) {
  std::set<std::string> IDs;
  for (StringRef Path : Linked.Lists) {
    auto List = readFile(Path);
    if (!List)
      return List.takeError();
    for (StringRef Line : llvm::split((*List)->getBuffer(), '\n'))
      if (Line.consume_front("DEFINE_REGISTER_FUNC("))
        IDs.insert(Line.split(')').first.str());
  }
  for (StringRef Path : Linked.DeviceFiles)
    std::erase_if(IDs, [&](StringRef ID) { return isIDOfFile(ID, Path); });
  for (StringRef Path : Linked.Optimized) {
    Expected<RelocatableCode> Code = readRelocatableCode(Path);
    if (!Code)
      return Code.takeError();
    IDs.insert(Code->IDs.begin(), Code->IDs.end());
  }
  return formatStub(LinkStub, IDs);
}

static Expected<std::string> formatModuleStub(StringRef Path) {
  auto Code = readFile(Path);
  if (!Code)
    return Code.takeError();
  return formatStub(
      ModuleStub,
      {"_" + llvm::utohexstr(llvm::xxh3_64bits((*Code)->getBuffer()))});
}

static std::string planStub(Planner &P, const Unit &U,
                            std::vector<std::string> Inputs,
                            std::function<Expected<std::string>()> Format) {
  std::string Text = U.Stem + ".stub.c";
  std::string Object = U.Stem + ".host.o";
  P.add({.Step = "registration",
         .Subject = U.Subject,
         .Inputs = std::move(Inputs),
         .Outputs = {Text},
         .Command = {"spancc:stub", "-o", Text},
         .Action = [Text, Format = std::move(Format)] {
           Expected<std::string> Stub = Format();
           return toReport(Stub ? writeFile(Text, *Stub) : Stub.takeError());
         }});
  P.keep(Text);
  // The user's flags stay out: -g would record the temporary folder, and -flto
  // would leave no section to fill.
  P.add({.Step = "host compiler",
         .Subject = U.Subject,
         .Inputs = {Text},
         .Outputs = {Object},
         .Command = {P.Found.Host.Path, "-c", "-O1", "-fPIC", "-x", "c", Text,
                     "-o", Object}});
  return Object;
}

std::string planLinkStub(Planner &P, const Unit &U,
                         const LinkedModules &Linked) {
  std::vector<std::string> Inputs = Linked.Lists;
  llvm::append_range(Inputs, Linked.Optimized);
  return planStub(P, U, std::move(Inputs),
                  [Linked] { return formatLinkStub(Linked); });
}

std::string planModuleStub(Planner &P, const Unit &U, StringRef Code) {
  return planStub(P, U, {Code.str()},
                  [Path = Code.str()] { return formatModuleStub(Path); });
}

} // namespace spancc
