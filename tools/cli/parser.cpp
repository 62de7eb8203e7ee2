#include "parser.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdlib>
#include <map>

#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/base/version.hpp"
#include "reference/reference.hpp"

namespace pintick::cli {
namespace {

class Cli11Options : public Options {
 public:
  explicit Cli11Options(CLI::App& app) : app_(app) {}

  void flag(const std::string& names, bool& value, const std::string& help) override {
    app_.add_flag(names, value, help);
  }
  void option(const std::string& names, std::string& value, const std::string& help) override {
    app_.add_option(names, value, help)->capture_default_str();
  }
  void option(const std::string& names, std::vector<std::string>& values,
              const std::string& help) override {
    CLI::Option* added = app_.add_option(names, values, help);
    // CLI11 reads "[a,b]" as two words wherever extra arguments are allowed.
    added->allow_extra_args(false);
    if (added->get_positional()) {
      added->expected(CLI::detail::expected_max_vector_size, CLI::detail::expected_max_vector_size)
          ->allow_extra_args(false)
          ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    }
  }
  void option(const std::string& names, std::optional<int>& value, int min_value, int max_value,
              const std::string& help) override {
    number(names, value, min_value, max_value, help)->type_name("INT");
  }
  void option(const std::string& names, std::optional<double>& value, double min_value,
              double max_value, const std::string& help) override {
    number(names, value, min_value, max_value, help)->type_name("NUMBER");
  }
  void choice(const std::string& names, std::string& value, const std::vector<std::string>& choices,
              const std::string& help) override {
    app_.add_option(names, value, help)->transform(CLI::IsMember(choices, CLI::ignore_case));
  }

 private:
  // CLI11's own conversion would read 010 as eight.
  template <class Number>
  CLI::Option* number(const std::string& names, std::optional<Number>& value, double min_value,
                      double max_value, const std::string& help) {
    const auto store = [=, &value](const std::string& word) {
      char* end = nullptr;
      const double read = std::strtod(word.c_str(), &end);
      if (word.empty() || *end != '\0' || !(read >= min_value && read <= max_value) ||
          static_cast<double>(static_cast<Number>(read)) != read) {
        throw CLI::ValidationError(
            names, std::string("must be a ") +
                       (std::is_integral_v<Number> ? "whole number" : "number") + " from " +
                       text::exact(min_value) + " to " + text::exact(max_value) + ", got " +
                       text::quoted(word));
      }
      value = static_cast<Number>(read);
    };
    return app_.add_option_function<std::string>(names, store, help);
  }

  CLI::App& app_;
};

std::string list_subcommands(const CLI::App& app) {
  std::vector<std::string> names;
  for (const CLI::App* sub : app.get_subcommands({})) names.push_back(sub->get_name());
  return text::join(names, ", ");
}

}  // namespace

Parsed parse(int argc, char** argv) {
  CLI::App app(program_summary, "pintick");
  app.set_version_flag("--version", std::string("pintick ") + version);
  // For the build, which installs both. An empty group hides it from the help.
  std::string generate;
  app.add_option("--generate", generate)->check(CLI::IsMember({"man", "bash"}))->group("");
  app.require_subcommand(0, 1);
  app.footer("Example:\n  mpirun -n 2 pintick bench dgemm --policy balanced");
  CLI::App* bench = app.add_subcommand("bench", "Run a reference kernel");

  std::ranges::sort(commands(),
                    [](const auto& a, const auto& b) { return a.info.path < b.info.path; });
  std::map<const CLI::App*, const RegisteredCommand*> owners;
  Parsed parsed;
  for (const RegisteredCommand& entry : commands()) {
    const auto words = text::split(entry.info.path, ' ');
    CLI::App* sub =
        (words.size() > 1 ? bench : &app)->add_subcommand(words.back(), entry.info.summary);
    sub->footer("Example:\n  " + entry.info.example);
    owners[sub] = &entry;
    // Declaring every command's options would delay each launch by several milliseconds.
    if (std::find(argv, argv + argc, words.back()) == argv + argc) continue;
    Cli11Options options(*sub);
    declare_all(entry, options, parsed.no_mpi);
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForVersion& request) {
    parsed.help = std::string(request.what()) + '\n';
    return parsed;
  } catch (const CLI::Success&) {
    parsed.help = app.help();
    return parsed;
  } catch (const CLI::ParseError& error) {
    parsed.error = text::printable(error.what());
  }

  if (parsed.error.empty() && !generate.empty()) {
    parsed.help = generate == "man" ? manual_page() : bash_completion();
    return parsed;
  }

  const CLI::App* chosen = &app;
  std::string path = "pintick";
  while (!chosen->get_subcommands().empty()) {
    chosen = chosen->get_subcommands().front();
    path += ' ' + chosen->get_name();
  }
  const auto owner = owners.find(chosen);
  if (owner == owners.end()) {
    parsed.error +=
        (parsed.error.empty() ? "" : "; ") + ("choose one of: " + list_subcommands(*chosen));
    if (chosen == bench) parsed.mpi = Mpi::between_ranks;
    return parsed;
  }
  if (owner->second->command->needs_mpi()) parsed.mpi = owner->second->info.mpi;
  if (parsed.error.empty()) {
    parsed.command = owner->second->command.get();
  } else {
    parsed.error += "; see '" + path + " --help'";
  }
  return parsed;
}

}  // namespace pintick::cli
