#include "Variants.h"
#include "ParsedUnit.h"
#include "Reader.h"
#include "spancc/Support/Message.h"

namespace spancc {

Mask variantsOf(const ParseRequest &Request, const ParsedUnit &Unit) {
  return Unit.Variant ? Mask(1) << *Unit.Variant
                      : (Mask(2) << Request.Others.size()) - 1;
}

Expected<MergedTokens> mergeVariants(const ParseRequest &Request,
                                     ArrayRef<Arch> Others, Reader &In,
                                     Tokens Base, VariantReading Read,
                                     std::vector<PartialName> &Names) {
  const DeviceOptions &Device = Request.Src.Device;
  Merger Merging(std::move(Base), In.preprocessor(),
                 {.Everyone = variantsOf(Request, In.unit()),
                  .ByPosition = Device.DebugInfo != DeviceDebugInfo::None,
                  .Exports = Device.Relocatable || Device.KeepDeviceFunctions});
  llvm::StringSet<> Known;
  for (const Dependency &Header : In.Report.Dependencies)
    Known.insert(Header.Path);

  for (unsigned Variant = 1; Variant <= Others.size(); ++Variant) {
    Arch Target = Others[Variant - 1];
    Reader Other(Request.Src, Target);
    Expected<Tokens> All = Read(Other, Variant);
    if (!All)
      return All.takeError();
    if (Other.Report.Diagnostics != In.Report.Diagnostics)
      return makeError("the preprocessor has something else to say for " +
                       Target.virtualName());
    if (Error Failure = Merging.add(Variant, *All, Other.preprocessor()))
      return Failure;
    for (const Dependency &Header : Other.Report.Dependencies)
      if (Known.insert(Header.Path).second)
        In.Report.Dependencies.push_back(Header);
  }
  return Merging.finish(Names);
}

} // namespace spancc
