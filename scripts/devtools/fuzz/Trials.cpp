// Runs each kernel from its source and from its PTX, on the same random inputs,
// and prints "NAME TRIALS VERDICT". TRIALS counts those that were compared: the
// source is built to trap on undefined behaviour, and such trials are dropped.

#include "Record.h"
#include "Threads.h"
#include <algorithm>
#include <climits>
#include <cmath>
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <numeric>
#include <random>
#include <string>
#include <string_view>
#include <sys/mman.h>
#include <tuple>
#include <vector>

using Source = void(int *, int *, int *, float *, float *, long long *,
                    long long *, double *, short *, unsigned char *, int, int,
                    int, unsigned, long long, size_t, float, Record);
using Translated = void(const size_t *Parameters);

struct Kernel {
  const char *Name;
  Source *FromSource;
  Translated *FromPTX;
};
/// Ends with a null name.
extern const Kernel Kernels[];

namespace {

constexpr int Trials = 150, Arrays = 10, Sizes = 6;
constexpr size_t ArrayBytes = 1 << 15;
/// For each array, its element's size and the first array of its type.
constexpr int ElementBytes[] = {4, 4, 4, 4, 4, 8, 8, 8, 2, 1};
constexpr int FirstOfType[] = {0, 0, 0, 3, 3, 5, 5, 7, 8, 9};
constexpr int Floats = 3, Doubles = 7;

sigjmp_buf Stopped;
const char *StopReason;
std::mt19937_64 Dice;

long between(long Least, long Most) {
  return Least + Dice() % (Most - Least + 1);
}

template <typename T> T oneOf(std::initializer_list<T> Choices) {
  return Choices.begin()[Dice() % Choices.size()];
}

/// No index of 32 bits reaches from one array to another.
char *arrayAt(int Number) {
  return reinterpret_cast<char *>((Number + 8) * 2 * LaunchCopy);
}

/// Contents for all arrays, with numbers of up to \p Bits bits.
std::string makeContents(int Bits) {
  std::string All;
  for (int Array = 0; Array < Arrays; ++Array)
    for (size_t Left = ArrayBytes; Left; Left -= ElementBytes[Array]) {
      long Whole = long(Dice()) >> (64 - Bits);
      double Double = Dice() % 500 ? Whole / 7.0 : oneOf({NAN, -0.0f, 1e-40f});
      float Float = Double;
      const void *Element = &Whole;
      if (FirstOfType[Array] == Floats)
        Element = &Float;
      if (Array == Doubles)
        Element = &Double;
      All.append(static_cast<const char *>(Element), ElementBytes[Array]);
    }
  return All;
}

struct Launch {
  size_t Parameters[Arrays + Sizes + 1 + sizeof(Record) / 8];
  unsigned Blocks, Threads, Block;
  /// The few threads of Block that run. The others count as having returned.
  std::vector<unsigned> Running;
};

long randomSize() {
  if (Dice() % 10)
    return between(oneOf({1, 1, 1, 0, -3}), oneOf({3, 9, 9, 40, 300}));
  return oneOf<long>({INT_MAX, INT_MIN, UINT_MAX, 1l << 32, 1l << 30, LONG_MAX,
                      1 << 15, 256, long(Dice()) >> between(0, 40)}) ^
         between(0, 3);
}

Launch makeLaunch(std::string_view Name) {
  bool MayOverlap = !Name.contains("apart");
  Launch Made;
  for (int Size = 0; Size < Sizes; ++Size)
    Made.Parameters[Arrays + Size] = randomSize();
  float Real = between(-40, 40) / 3.0;
  std::memcpy(&Made.Parameters[Arrays + Sizes], &Real, sizeof(Real));
  Record Last = {{int(randomSize()), int(randomSize()), -3, 7},
                 {-Real, 0.7f},
                 {short(Dice()), -2},
                 {200, 1, 0, 9}};
  std::memcpy(&Made.Parameters[Arrays + Sizes + 1], &Last, sizeof(Last));
  for (int Array = 0; Array < Arrays; ++Array) {
    // At an edge, an access that the source does not make is a fault.
    size_t Exact = Made.Parameters[Arrays] % 512 * ElementBytes[Array];
    size_t &Pointer = Made.Parameters[Array];
    Pointer = size_t(arrayAt(Array)) +
              oneOf<size_t>({0, ArrayBytes - Exact, 2048, 2048, 2048, 4096});
    if (MayOverlap && FirstOfType[Array] != Array && Dice() % 2)
      Pointer =
          Made.Parameters[FirstOfType[Array]] +
          oneOf({0l, between(-4, 4), between(-130, 130)}) * ElementBytes[Array];
  }
  Made.Blocks = oneOf({1, 1, 2, 3});
  Made.Threads = oneOf({1, 1, 2, 3, 4, 32, 64});
  Made.Block = between(0, Made.Blocks - 1);
  Made.Running.resize(Made.Threads);
  std::iota(Made.Running.begin(), Made.Running.end(), 0);
  std::ranges::shuffle(Made.Running, Dice);
  Made.Running.resize(std::min<long>(
      Made.Threads, between(1, Name.contains("alone") ? 1 : MaxThreads)));
  return Made;
}

template <typename T> T as(const size_t &Bits) {
  T Value;
  std::memcpy(&Value, &Bits, sizeof(T));
  return Value;
}

template <typename... Types>
void call(void (*Function)(Types...), const size_t *Parameters) {
  std::apply(Function, std::tuple<Types...>{as<Types>(*Parameters++)...});
}

/// Returns why the kernel stopped, or null if it came to its end.
const char *run(const Launch &Given, std::string_view Contents, long Trips,
                const std::function<void()> &Body) {
  for (int Array = 0; Array < Arrays; ++Array)
    for (char *Place : {arrayAt(Array), arrayAt(Array) + LaunchCopy})
      Contents.copy(Place, ArrayBytes, Array * ArrayBytes);
  if (sigsetjmp(Stopped, 1))
    return StopReason;
  gridDim.x = Given.Blocks;
  blockDim.x = Given.Threads;
  blockIdx.x = Given.Block;
  TripsLeft = Trips;
  runThreads(Given.Running, Body);
  return nullptr;
}

/// NaNs count as equal, as their bits are the machine's choice.
template <typename T> bool areEqual(const char *Left, const char *Right) {
  auto *Numbers = reinterpret_cast<const T *>(Left);
  size_t Count = ArrayBytes / sizeof(T);
  return std::equal(Numbers, Numbers + Count,
                    reinterpret_cast<const T *>(Right), [](T A, T B) {
                      return A == B ? std::signbit(A) == std::signbit(B)
                                    : std::isnan(A) && std::isnan(B);
                    });
}

bool holds(int Array, const char *Expected) {
  const char *Found = arrayAt(Array);
  return !std::memcmp(Found, Expected, ArrayBytes) ||
         (FirstOfType[Array] == Floats && areEqual<float>(Found, Expected)) ||
         (Array == Doubles && areEqual<double>(Found, Expected));
}

const char *describe(const Launch &Given, int Array, const char *Expected) {
  static std::string Text;
  const char *Start = arrayAt(Array);
  const char *Place = std::mismatch(Start, Start + ArrayBytes, Expected).first;
  long Offset = long(Place) - Given.Parameters[Array];
  Text = std::string("differs at byte ") + std::to_string(Offset) + " of " +
         "ABCFGLMDHU"[Array];
  return Text.c_str();
}

void report(const Launch &Given, const char *Fault) {
  std::printf("%s, for threads", Fault);
  for (unsigned Number : Given.Running)
    std::printf(" %u", Number);
  std::printf(" in block %u of <<<%u, %u>>> and N K P Q W Z =", Given.Block,
              Given.Blocks, Given.Threads);
  for (int Size = 0; Size < Sizes; ++Size)
    std::printf(" %ld", Given.Parameters[Arrays + Size]);
  std::printf("\n");
}

void check(const Kernel &Next, const std::vector<std::string> &AllContents) {
  // Static, so that a parameter's address is not taken for a global one.
  static Launch Given;
  static char Expected[Arrays][ArrayBytes];
  Dice.seed(std::hash<std::string_view>()(Next.Name));
  int Compared = 0;
  for (int Trial = 0; Trial < Trials; ++Trial) {
    Given = makeLaunch(Next.Name);
    std::string_view Contents = AllContents[Trial % AllContents.size()];
    if (run(Given, Contents, 4000,
            [&] { call(Next.FromSource, Given.Parameters); }))
      continue;
    ++Compared;
    for (int Array = 0; Array < Arrays; ++Array)
      std::memcpy(Expected[Array], arrayAt(Array), ArrayBytes);
    const char *Fault =
        run(Given, Contents, 1000000, [&] { Next.FromPTX(Given.Parameters); });
    for (int Array = 0; Array < Arrays && !Fault; ++Array)
      if (!holds(Array, Expected[Array]))
        Fault = describe(Given, Array, Expected[Array]);
    if (Fault) {
      std::printf("%s %d ", Next.Name, Compared);
      return report(Given, Fault);
    }
  }
  std::printf("%s %d agrees\n", Next.Name, Compared);
}

} // namespace

void stop(const char *Reason) {
  StopReason = Reason;
  siglongjmp(Stopped, 1);
}

int main() {
  for (int Array = 0; Array < Arrays; ++Array)
    for (char *Place : {arrayAt(Array), arrayAt(Array) + LaunchCopy})
      if (mmap(Place, ArrayBytes, PROT_READ | PROT_WRITE,
               MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1,
               0) != Place) {
        std::perror("mmap");
        return 1;
      }
  for (int Signal : {SIGSEGV, SIGBUS, SIGILL, SIGTRAP})
    std::signal(Signal, [](int) { stop("faults"); });
  std::vector<std::string> AllContents;
  for (int Bits : {2, 5, 5, 12, 64})
    AllContents.push_back(makeContents(Bits));
  for (const Kernel *Next = Kernels; Next->Name; ++Next)
    check(*Next, AllContents);
}
