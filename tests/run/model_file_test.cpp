#include "run/model_file.hpp"

#include "core/files.hpp"
#include "emp/core/tensor_file.hpp"
#include "learners/emp/networks.hpp"
#include "support/support.hpp"

namespace emp {
namespace {

class ModelFile : public testing::Test {
 protected:
  static EmpNetworks make(const std::shared_ptr<const Game>& game, int seed,
                          const NetworkSettings& settings = {}) {
    return EmpNetworks::make(game, settings, RandomStream(Purpose::weights, seed), at::kFloat);
  }
  std::string refusal(const EmpNetworks& networks) const {
    return error_of([&] { load_model(path, networks.tensors()); });
  }
  void SetUp() override { save_model(path, game->info(), saved.tensors()); }

  std::shared_ptr<const Game> game = test_game("lopsided");
  EmpNetworks saved = make(game, 0);
  std::filesystem::path path = scratch_folder() / "model.pt";
};

TEST_F(ModelFile, RestoresEveryWeightAndNamesItsGame) {
  const EmpNetworks loaded = make(game, 1);
  EXPECT_EQ(load_model(path, loaded.tensors()), game->info().settings);
  for (std::size_t i = 0; i < saved.all().size(); ++i)
    EXPECT_TRUE(loaded.all()[i].parameters().equal(saved.all()[i].parameters()));
}

TEST_F(ModelFile, CallsNothingThatPythonsSafeLoaderRefuses) {
  EXPECT_FALSE(mentions(read_file(path, 16), {"torch.jit"}));
  EXPECT_TRUE(mentions(read_file(path, 16), {"_rebuild_tensor_v2"}));
}

TEST_F(ModelFile, RefusesOtherNetworksNewerFormatsAndDamage) {
  EXPECT_TRUE(mentions(refusal(make(game, 0, {.shape = {.activation = Activation::sin}})),
                       {"network.activation"}));
  EXPECT_TRUE(mentions(refusal(make(test_game("linear_quadratic"), 0)), {"does not fit"}));

  NamedTensors tensors = load_tensors(path);
  tensors["format_version"].add_(1);
  save_tensors(path, tensors);
  EXPECT_TRUE(mentions(refusal(saved), {"format version"}));
  std::filesystem::resize_file(path, 1000);
  EXPECT_TRUE(mentions(refusal(saved), {"model.pt", "damaged"}));
}

TEST_F(ModelFile, RefusesARecordThatClaimsToBeHuge) {
  std::string bytes = read_file(EMP_SOURCE_DIR "/tests/fixtures/format1/model.pt", 1);
  constexpr int size_field = 24;  // In an entry of the archive's directory.
  bytes.replace(bytes.find("PK\1\2") + size_field, 4, "\xf0\xff\xff\xff");
  write_file(path, bytes);
  EXPECT_TRUE(mentions(refusal(saved), {"model.pt", "damaged"}));
}

TEST_F(ModelFile, RefusesATensorThatIsLargerThanItsRecord) {
  save_tensors(path, {{"text", text_to_tensor(std::string(77, 'x'))}});
  std::string bytes = read_file(path, 1);
  bytes.replace(bytes.rfind("emp sha1"), 3, "not");
  // The pickle's integer 77, as the storage's size and as the tensor's.
  for (std::size_t at = 0; (at = bytes.find("KM", at)) != std::string::npos;) bytes[++at] = '\x7f';
  write_file(path, bytes);
  EXPECT_TRUE(mentions(error_of([&] { load_tensors(path); }), {"damaged"}));
}

TEST_F(ModelFile, RefusesEveryTruncationOfAFileWithoutAChecksum) {
  const std::string bytes = read_file(EMP_SOURCE_DIR "/tests/fixtures/format1/model.pt", 1);
  for (std::size_t size = 0; size < bytes.size(); size += 211) {
    write_file(path, bytes.substr(0, size));
    EXPECT_TRUE(mentions(refusal(saved), {"model.pt", "damaged"})) << size;
  }
}

}  // namespace
}  // namespace emp
