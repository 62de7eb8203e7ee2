#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace pintick::cli {

// What a command declares its options to. It keeps CLI11, which is slow to compile, in one file.
// Names are written "-m,--message-size"; one without a dash is positional.
class Options {
 public:
  virtual ~Options() = default;
  virtual void flag(const std::string& names, bool& value, const std::string& help) = 0;
  virtual void option(const std::string& names, std::string& value, const std::string& help) = 0;
  // The option may be repeated. A positional one takes all remaining arguments.
  virtual void option(const std::string& names, std::vector<std::string>& values,
                      const std::string& help) = 0;
  // Numbers outside [min_value, max_value] are refused.
  virtual void option(const std::string& names, std::optional<int>& value, int min_value,
                      int max_value, const std::string& help) = 0;
  virtual void option(const std::string& names, std::optional<double>& value, double min_value,
                      double max_value, const std::string& help) = 0;
  // Matches in any letter case, and stores the choice as it is spelled here.
  virtual void choice(const std::string& names, std::string& value,
                      const std::vector<std::string>& choices, const std::string& help) = 0;
  // Words that the shell should offer for the option just declared, which takes others too.
  virtual void suggest(const std::vector<std::string>& /*words*/) {}
};

class Command {
 public:
  virtual ~Command() = default;
  virtual void declare(Options& options) = 0;
  // Asked after parsing, so that an option can spare a command the start of MPI.
  virtual bool needs_mpi() const { return true; }
  // Returns the exit status. An exception gives status 2; under MPI, anything but
  // mpi::AgreedError also aborts the job, since other ranks may be waiting.
  virtual int run() = 0;
};

enum class Mpi {
  not_started,
  between_ranks,  // Needed only to join several processes. The command takes --no-mpi.
  started,
  single_threaded  // Open MPI takes locks on every message unless the program promises this.
};

struct CommandInfo {
  std::string path;  // "plan", or "bench dgemm".
  std::string summary;
  std::string example;
  Mpi mpi = Mpi::not_started;
};

struct RegisteredCommand {
  CommandInfo info;
  std::shared_ptr<Command> command;
};

// The command's own options, and those that follow from its CommandInfo.
inline void declare_all(const RegisteredCommand& entry, Options& options, bool& no_mpi) {
  entry.command->declare(options);
  if (entry.info.mpi == Mpi::between_ranks)
    options.flag("--no-mpi", no_mpi, "Start no MPI: each process works and reports alone");
}

inline constexpr const char* program_summary =
    "Pin the threads, time the work, and say why the number is what it is.";

inline std::vector<RegisteredCommand>& commands() {
  static std::vector<RegisteredCommand> all;
  return all;
}

// const Register<Plan> plan_command{{"plan", "Draw a placement", "pintick plan --threads 4"}};
template <class Type>
struct Register {
  template <class... Arguments>
  explicit Register(const CommandInfo& info, const Arguments&... arguments) {
    commands().push_back({info, std::make_shared<Type>(arguments...)});
  }
};

}  // namespace pintick::cli
