#include "Slots.h"
#include "spancc/Support/File.h"
#include "spancc/Support/Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Threading.h"

namespace spancc {

namespace fs = llvm::sys::fs;

/// The rest of the line that starts with \p Key, in a file of the kernel's.
static std::string readField(const Twine &Path, StringRef Key) {
  auto File = llvm::MemoryBuffer::getFileAsStream(Path);
  if (File)
    for (StringRef Line : llvm::split((*File)->getBuffer(), '\n'))
      if (Line.consume_front(Key))
        return Line.trim().str();
  return "";
}

static std::optional<uint64_t> readNumber(const Twine &Path, StringRef Key) {
  std::string Field = readField(Path, Key);
  uint64_t Number = 0;
  if (StringRef(Field).consumeInteger(10, Number))
    return std::nullopt;
  return Number;
}

/// What the machine and every control group above this process have left.
static uint64_t freeMemory() {
  uint64_t Free =
      readNumber("/proc/meminfo", "MemAvailable:").value_or(UINT32_MAX) * 1024;
  auto LimitTo = [&](const Twine &Group, StringRef File, StringRef UsedKey) {
    if (std::optional<uint64_t> Limit = readNumber(Group + File, "")) {
      uint64_t Used = readNumber(Group + "/memory.stat", UsedKey).value_or(0);
      Free = std::min(Free, *Limit - std::min(*Limit, Used));
    }
  };
  LimitTo("/sys/fs/cgroup/memory", "/memory.limit_in_bytes", "total_rss ");
  std::string Own = readField("/proc/self/cgroup", "0::");
  for (StringRef Group = Own; !Group.empty();
       Group = llvm::sys::path::parent_path(Group))
    LimitTo("/sys/fs/cgroup" + Group, "/memory.max", "anon ");
  return Free;
}

/// The value of make's last --jobserver-auth: "3,4" or "fifo:PATH". The older
/// --jobserver-fds comes back whole, and so counts as unreachable: LLVM's
/// client makes the pipe non-blocking, which make before 4.2 does not survive.
static std::string jobserverAddress() {
  std::string Flags = getVariable("MAKEFLAGS").value_or("");
  StringRef Address;
  for (StringRef Flag : llvm::split(Flags, ' '))
    if (Flag.consume_front("--jobserver-auth=") ||
        Flag.starts_with("--jobserver-fds="))
      Address = Flag;
  return Address.str();
}

/// make names its pipe to every recipe, but opens it only for those marked +.
static bool isReachable(StringRef Address) {
  auto IsPipe = [](const Twine &Path) {
    return fs::get_file_type(Path) == fs::file_type::fifo_file;
  };
  if (Address.consume_front("fifo:"))
    return IsPipe(Address);
  auto [Read, Write] = Address.split(',');
  return IsPipe("/proc/self/fd/" + Read) && IsPipe("/proc/self/fd/" + Write);
}

Slots::Slots(unsigned Threads)
    : Limit(llvm::hardware_concurrency().compute_thread_count()) {
  if (Threads != 0)
    Limit = std::min(Limit, Threads);
  std::string Address = jobserverAddress();
  if (Limit == 1 || Address.empty())
    return;
  if (isReachable(Address))
    Make = llvm::JobserverClient::getInstance();
  // Without tokens, only --threads may go beyond make's count.
  if (!Make && Threads == 0)
    Limit = 1;
}

Slots::~Slots() {
  while (InUse != 0)
    release();
}

bool Slots::tryAcquire(uint64_t Memory) {
  // The running jobs count in full, as they may only just have started.
  if (InUse != 0 && (InUse == Limit || freeMemory() / (InUse + 1) < Memory))
    return false;
  if (Make) {
    llvm::JobSlot Token = Make->tryAcquire();
    if (!Token.isValid())
      return false;
    Tokens.push_back(std::move(Token));
  }
  ++InUse;
  return true;
}

void Slots::release() {
  --InUse;
  if (Make) {
    Make->release(std::move(Tokens.back()));
    Tokens.pop_back();
  }
}

} // namespace spancc
