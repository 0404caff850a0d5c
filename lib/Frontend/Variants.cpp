#include "Variants.h"
#include "ParsedUnit.h"
#include "Reader.h"
#include "spancc/Support/Message.h"

namespace spancc {

Expected<MergedTokens> mergeVariants(const ParseRequest &Request,
                                     ArrayRef<Arch> Others, Reader &In,
                                     Tokens Base, VariantReading Read,
                                     std::vector<PartialName> &Names) {
  const DeviceOptions &Device = Request.Src.Device;
  Merger Merging(std::move(Base), In.preprocessor(),
                 {.ByPosition = Device.DebugInfo != DeviceDebugInfo::None,
                  .Exports = Device.Relocatable || Device.KeepDeviceFunctions,
                  .Digests = In.compiler().getLangOpts().CompilingPCH},
                 In.unit().Variants);
  llvm::StringSet<> Known;
  for (const Dependency &Header : In.Report.Dependencies)
    Known.insert(Header.Path);

  for (unsigned Variant = 1; Variant <= Others.size(); ++Variant) {
    if (!In.unit().Variants.has(Variant))
      continue;
    Arch Target = Others[Variant - 1];
    Reader Other(Request.Src, Target);
    Expected<Tokens> All = Read(Other, Variant);
    if (!All)
      return All.takeError();
    if (Error Failure =
            Other.Report.Diagnostics == In.Report.Diagnostics
                ? Merging.add(Variant, *All, Other.preprocessor())
                : In.unit().Variants.drop(
                      Mask(1) << Variant,
                      "the preprocessor has something else to say for " +
                          Target.virtualName()))
      return Failure;
    for (const Dependency &Header : Other.Report.Dependencies)
      if (Known.insert(Header.Path).second)
        In.Report.Dependencies.push_back(Header);
  }
  return Merging.finish(Names);
}

} // namespace spancc
