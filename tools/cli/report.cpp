#include <unistd.h>

#include "command.hpp"
#include "html/page.hpp"
#include "input.hpp"
#include "output.hpp"
#include "pintick/base/error.hpp"
#include "study/diagnose.hpp"
#include "tune/summary.hpp"

namespace pintick::cli {
namespace {

class ReportCommand : public Command {
 public:
  void declare(Options& options) override {
    options.option("files", files_,
                   "pintick's JSON, the text of OSU, IMB, perftest, NetPIPE, nccl-tests or STREAM,"
                   " an OUTCAR, the output of pw.x, a placement listing, or a plain table or CSV. "
                   "- or none reads standard input");
    input_.declare(options);
    options.option("--expect", expect_, "The rate that the plateau should reach, such as 100Gb/s");
    output_.declare(options, true);
  }

  int run() override {
    const ExpectedRate expected = expect_.empty() ? ExpectedRate{} : tools::parse_rate(expect_);
    if (files_.empty() && isatty(STDIN_FILENO)) {
      throw Error("give a file to report, or pipe a benchmark's output in");
    }
    if (files_.empty()) files_ = {"-"};
    output_.check();

    std::vector<tools::Input> inputs = input_.read(files_);
    std::vector<std::string> names;
    for (const tools::Input& input : inputs) names.push_back(input.name);
    output_.add_format("html", [&](const Report& all) { return tools::to_html(all, names); });
    Report report = tools::diagnose(std::move(inputs), expected, input_.path_given());
    if (files_.size() == 1 && report.tuning && !report.series.empty())
      output_.add_format("text", tools::tune::format_tuning);
    const bool has_no_findings = report.findings.empty() && !report.series.empty();
    if (has_no_findings) output_.set_closing_line("No findings.");
    return output_.pass_on(std::move(report));
  }

 private:
  std::vector<std::string> files_;
  std::string expect_;
  InputOptions input_;
  OutputOptions output_;
};

const Register<ReportCommand> report_command{
    {"report", "Show and diagnose results, ours or another tool's",
     "pintick report osu_bw.txt --path inter --expect 100Gb/s"}};

}  // namespace
}  // namespace pintick::cli
