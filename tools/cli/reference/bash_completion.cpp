#include "option_table.hpp"
#include "reference.hpp"

namespace pintick::cli {
namespace {

// Ordinary words, such as commands and options, need no quoting inside these single quotes.
std::string completion_case(const std::string& pattern, const std::vector<std::string>& words) {
  return "    " + pattern + ") echo '" + text::join(words, " ") + "' ;;\n";
}

constexpr const char* completion_function = R"script(
_pintick() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
  local command='' first=1 words i
  COMPREPLY=()
  if ((COMP_CWORD > 1)); then command=${COMP_WORDS[1]} first=2; fi
  if [[ $command == bench ]] && ((COMP_CWORD > 2)); then command+=" ${COMP_WORDS[2]}" first=3; fi

  # After --, the words are the program's. With no reply, bash completes file names.
  for ((i = first; i < COMP_CWORD; ++i)); do
    [[ ${COMP_WORDS[i]} == -- ]] || continue
    if ((i + 1 == COMP_CWORD)) && [[ $current != */* ]]; then
      mapfile -t COMPREPLY < <(compgen -c -- "$current")
    fi
    return 0
  done

  # bash splits --format=json into three words.
  if [[ $current == = ]]; then
    current=''
  elif [[ $previous == = ]]; then
    previous=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  if ! words=$(_pintick_values "$command $previous"); then
    [[ $current == -* || -z $command || $command == bench ]] || return 0
    words=$(_pintick_words "$command")
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _pintick pintick
)script";

}  // namespace

std::string bash_completion() {
  std::vector<std::string> top = {"bench", "--help", "--version"};
  std::vector<std::string> kernels;
  std::string option_cases;
  std::string value_cases;
  for (const RegisteredCommand& entry : commands()) {
    const std::string& path = entry.info.path;
    (is_kernel(entry) ? kernels : top).push_back(text::split(path, ' ').back());
    std::vector<std::string> names = {"--help"};
    const OptionTable table(entry);
    for (const DeclaredOption& option : table.rows()) {
      if (option.positional()) continue;
      for (const std::string& name : option.names) {
        names.push_back(name);
        if (!option.words.empty())
          value_cases += completion_case(text::shell_word(path + ' ' + name), option.words);
      }
    }
    option_cases += completion_case(text::shell_word(path), names);
  }
  return "# Completion of pintick for bash, made from its options.\n\n"
         "_pintick_words() {\n  case $1 in\n" +
         completion_case("''", top) + completion_case("bench", kernels) + option_cases +
         "  esac\n}\n\n_pintick_values() {\n  case $1 in\n" + value_cases +
         "    *) return 1 ;;\n  esac\n}\n" + completion_function;
}

}  // namespace pintick::cli
