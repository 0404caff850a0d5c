// Any images come back from a fat binary as they went in, and a fat binary that
// is cut short is refused.
// RUN: FatBinaryTest

#include "spancc/Object/FatBinary.h"
#include "Property.h"
#include "spancc/Target/ArchTable.h"

using namespace spancc;
using namespace spancc::test;

static std::string randomText(Random &Choose, size_t MaxSize) {
  std::string Text(Choose.below(MaxSize), 'a');
  size_t Letters = 1 + Choose.below(26);
  for (char &C : Text)
    C = static_cast<char>('a' + Choose.below(Letters));
  return Text;
}

static void checkRoundTrip(Random &Choose) {
  std::vector<std::string> Texts(Choose.below(5));
  std::vector<DeviceImage> Images;
  bool HasKepler = false;
  for (std::string &Text : Texts) {
    Text = randomText(Choose, 3000);
    Arch Code = {Choose.pick(allArchs()).Number};
    HasKepler |= Code.Number < 50;
    Images.push_back({ImageKind::PTX, Code, Text, firstPTXVersion(Code),
                      randomText(Choose, 20)});
  }
  FatBinaryOptions Options;
  Options.Mode = static_cast<CompressMode>(Choose.below(5));
  Options.Identifier = randomText(Choose, 20);

  std::string Bytes = llvm::cantFail(writeFatBinary(Images, Options));
  auto Fat = llvm::expectedToOptional(readFatBinary(Bytes));
  require(Fat && Fat->Images.size() == Images.size(), "no image is lost",
          Bytes);
  for (const auto &[In, Out] : llvm::zip(Images, Fat->Images)) {
    require(llvm::expectedToOptional(extractImage(Out)) == In.Bytes &&
                Out.Code == In.Code && Out.PTXVersion == In.PTXVersion &&
                Out.AssemblerOptions == In.AssemblerOptions &&
                Out.Identifier == Options.Identifier,
            "the image reads back", Bytes);
    require(!HasKepler || Out.Method != Compression::Zstd,
            "Kepler's last driver can read it", Bytes);
  }
  StringRef Cut = StringRef(Bytes).take_front(Choose.below(Bytes.size()));
  require(llvm::errorToBool(readFatBinary(Cut).takeError()),
          "a part is refused", Cut);
}

int main() {
  Random Choose(1);
  for (int Round = 0; Round < 300; ++Round)
    checkRoundTrip(Choose);
}
