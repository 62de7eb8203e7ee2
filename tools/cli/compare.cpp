#include "study/compare.hpp"

#include "command.hpp"
#include "input.hpp"
#include "output.hpp"
#include "pintick/base/error.hpp"

namespace pintick::cli {
namespace {

class Compare : public Command {
 public:
  void declare(Options& options) override {
    options.option(
        "files", files_,
        "A and B: two results, profiles, outputs of VASP or pw.x, or other tools' tables");
    input_.declare(options);
    output_.declare(options);
  }

  int run() override {
    if (files_.size() != 2) {
      throw Error(
          "give two files to compare: pintick compare A B. Join each side's launches first, as in: "
          "pintick report a1.json a2.json a3.json -o a.json");
    }
    output_.check();
    std::vector<tools::Input> inputs = input_.read(files_);
    const tools::Differences found =
        tools::compare_results(std::move(inputs[0]), std::move(inputs[1]));
    output_.add_format("text", [&](const Report&) { return tools::format_differences(found); });
    return output_.deliver(found.report);
  }

 private:
  std::vector<std::string> files_;
  InputOptions input_;
  OutputOptions output_;
};

const Register<Compare> compare_command{{"compare",
                                         "Say what changed, and whether it is more than noise",
                                         "pintick compare 32-ranks.json 64-ranks.json"}};

}  // namespace
}  // namespace pintick::cli
