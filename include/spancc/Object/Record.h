// The ELF note that says how an object was built. docs/record.md has the
// format.

#ifndef SPANCC_OBJECT_RECORD_H
#define SPANCC_OBJECT_RECORD_H

#include "spancc/Target/TargetList.h"
#include "llvm/Support/JSON.h"
#include <string>
#include <vector>

namespace spancc {

constexpr llvm::StringLiteral RecordSection = ".note.spancc";
constexpr llvm::StringLiteral RecordOwner = "spancc";
/// The note's type is the version of the format.
constexpr uint32_t RecordFormat = 1;

struct ProducedImage {
  std::string Target;      ///< CodeTarget::name(): "sm_86".
  unsigned PTXVersion = 0; ///< As 10 * major + minor; 0 for LTO.
  /// The version of the ptxas that assembled or checked it: "13.0.88".
  std::string Ptxas;

  friend bool operator==(const ProducedImage &,
                         const ProducedImage &) = default;
};

/// Targets are held by name, so that a record which names an architecture newer
/// than this spancc stays readable. No field holds a folder or a time.
struct Record {
  std::string Compiler = SPANCC_VERSION;
  std::string Source; ///< The file's name, without its folder.
  /// "SPANCC_ARCHS", "flags", "TORCH_CUDA_ARCH_LIST", "CUDAARCHS", "libtorch",
  /// "native" or "default".
  std::string DecidedBy;
  std::vector<std::string> Requested; ///< TargetList::names().
  std::vector<ProducedImage> Produced;
  std::string Toolkit; ///< Of the headers: "13.0.88".
  std::string Torch;   ///< "2.11.0"; empty where the command uses no torch.

  friend bool operator==(const Record &, const Record &) = default;
};

llvm::json::Value toJSON(const Record &R);

/// A whole ELF note: header, owner and description.
std::string writeRecordNote(const Record &R);

/// Parses the description of a note of type RecordFormat.
Expected<Record> readRecord(StringRef Description);

} // namespace spancc

#endif
