#include <algorithm>

#include "option_table.hpp"
#include "pintick/base/version.hpp"
#include "reference.hpp"

namespace pintick::cli {
namespace {

// roff would turn hyphens and quotes into characters that a shell does not accept when pasted.
std::string roff(const std::string& plain) {
  std::string escaped = "\\&";
  for (const char letter : plain) {
    switch (letter) {
      case '\\':
        escaped += "\\e";
        break;
      case '-':
        escaped += "\\-";
        break;
      case '\'':
        escaped += "\\(aq";
        break;
      case '\n':
        escaped += "\n\\&";
        break;
      default:
        escaped += letter;
    }
  }
  return escaped;
}

std::string roff_option(const DeclaredOption& option) {
  std::string value;
  if (option.only_these_words) {
    value = text::join(option.words, "|");
  } else if (option.takes != DeclaredOption::Takes::nothing && !option.positional()) {
    value = option.takes == DeclaredOption::Takes::number ? "NUMBER" : "VALUE";
  }
  return ".TP\n\\fB" + roff(text::join(option.names, ", ")) + "\\fR " + roff(value) + '\n' +
         roff(option.help) + '\n';
}

struct DescribedOptions {
  std::string path;
  std::vector<DeclaredOption> options;
};

// An option that one of the `earlier` commands has word for word is only referred to.
std::string roff_command(const RegisteredCommand& entry, std::vector<DescribedOptions>& earlier) {
  std::string section = ".SS " + roff("pintick " + entry.info.path) + '\n' +
                        roff(entry.info.summary) + ".\n.IP\n" + roff(entry.info.example) + '\n';
  std::vector<DeclaredOption> own = OptionTable(entry).rows();
  std::string references;
  for (const DescribedOptions& other : earlier) {
    std::vector<std::string> names;
    for (const DeclaredOption& option : other.options) {
      const auto same = std::find(own.begin(), own.end(), option);
      if (same == own.end()) continue;
      names.push_back(option.names.back());
      own.erase(same);
    }
    if (!names.empty())
      references += ".PP\n" + roff("As for " + other.path + ": " + text::join(names, ", ")) + ".\n";
  }
  for (const DeclaredOption& option : own) section += roff_option(option);
  if (is_kernel(entry)) earlier.push_back({entry.info.path, own});
  return section + references;
}

constexpr const char* manual_synopsis = R"(.SH SYNOPSIS
.B pintick
.I COMMAND
.RI [ OPTIONS ]
.br
.B pintick bench
.I KERNEL
.RI [ OPTIONS ]
.br
.BR "pintick run" | tune
.RI [ OPTIONS ]
.B \-\-
.I PROGRAM
.RI [ ARGUMENTS ]
.SH DESCRIPTION
pintick shows where a parallel program's ranks and threads run, where their time goes, and which
launch is fastest.
A report has findings, each of which says what was seen and what to try.
.PP
Start \fBcheck\fR, \fBdoctor\fR, \fBrun\fR and \fBbench\fR with mpirun or srun, as you start your
program.
Start the other commands without a launcher.
Every command takes \fB\-\-help\fR.
)";

constexpr const char* manual_ending = R"(.SH EXIT STATUS
.TP
0
Done, whatever was found.
.TP
1
\fB\-\-fail\-on\fR met a finding, or a kernel gave a wrong answer or had the wrong launcher.
.TP
2
Bad usage or input.
.TP
128 + N
Interrupted by signal N.
.PP
\fBrun\fR ends with its program's status.
.SH SEE ALSO
The manual starts at share/doc/pintick/README.md, under the directory where pintick is installed.
)";

}  // namespace

std::string manual_page() {
  std::string page = std::string(".TH PINTICK 1 \"\" \"pintick ") + version +
                     "\"\n.nh\n.ad l\n.SH NAME\npintick \\- " + program_summary + '\n' +
                     manual_synopsis;
  std::vector<DescribedOptions> earlier;
  for (const bool kernels : {false, true}) {
    page += kernels ? ".SH KERNELS\n" : ".SH COMMANDS\n";
    for (const RegisteredCommand& entry : commands()) {
      if (is_kernel(entry) == kernels) page += roff_command(entry, earlier);
    }
  }
  return page + manual_ending;
}

}  // namespace pintick::cli
