#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <optional>
#include <string_view>
#include <type_traits>

#include "import/import.hpp"
#include "import/limits.hpp"
#include "import/migration.hpp"
#include "import/reader.hpp"
#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/version.hpp"
#include "support/format.hpp"

namespace pintick::tools {
namespace {

using Json = nlohmann::ordered_json;

// A first pass that builds nothing, so that a file past a limit is refused before it costs memory.
class LimitCheck : public nlohmann::json_sax<Json> {
 public:
  explicit LimitCheck(std::size_t length) : length_(length) {}

  bool null() override { return value(); }
  bool boolean(bool) override { return value(); }
  bool number_integer(number_integer_t) override { return value(); }
  bool number_unsigned(number_unsigned_t) override { return value(); }
  bool number_float(number_float_t, const string_t&) override { return value(); }
  bool string(string_t&) override { return value(); }
  bool binary(binary_t&) override { return value(); }
  bool start_array(std::size_t) override { return enter(); }
  bool end_array() override { return leave(); }
  bool start_object(std::size_t) override {
    return within(++objects_, read::max_json_objects, " JSON objects") && enter();
  }
  bool key(string_t&) override {
    return within(++fields_.back(), read::max_json_fields, " fields in one JSON object");
  }
  bool end_object() override { return leave(); }
  bool parse_error(std::size_t position, const std::string&,
                   const Json::exception& error) override {
    const std::string what = error.what();
    const bool cut = position > length_;
    throw Error((cut ? "the JSON is cut short: " : "the JSON is malformed: ") +
                text::printable(what.substr(what.find("] ") + 2, 200)) +
                "; copy or write the file again");
  }

 private:
  static bool within(std::size_t count, std::size_t limit, const char* what) {
    if (count > limit) throw read::make_limit_error(std::to_string(limit) + what);
    return true;
  }
  bool value() { return within(++values_, read::max_json_values, " JSON values"); }
  bool enter() {
    fields_.push_back(0);
    if (fields_.size() <= read::max_json_depth) return value();
    throw Error(tools::format(
        "the JSON is nested deeper than the limit of {} levels, so it is no pintick result",
        read::max_json_depth));
  }
  bool leave() {
    fields_.pop_back();
    return true;
  }

  std::size_t length_;
  std::vector<std::size_t> fields_;  // Of each open array or object.
  std::size_t objects_ = 0;
  std::size_t values_ = 0;
};

// Collects the field's path on the way out, so that reading a good file builds no strings.
struct BadField {
  std::string path;
  std::string reason;
};

// Fills a record through its list of fields. Unknown fields are a later version's and are passed
// over; absent ones keep their defaults, unless the record means nothing without them.
class RecordReader {
 public:
  explicit RecordReader(const Json& object) : object_(object) {}

  template <class T>
  void operator()(const char* name, T& value) const {
    const auto field = object_.find(name);
    if (field != object_.end()) inside([&] { return std::string(".") + name; }, *field, value);
  }

  template <class T>
  static void get(const Json& json, T& value) {
    if constexpr (std::is_integral_v<T>) {
      const double number = json.is_number() ? json.get<double>() : NAN;
      expect(number == std::floor(number), json, "a whole number");
      const bool exact = json.is_number_unsigned() && sizeof(T) == 8 && std::is_unsigned_v<T>;
      expect(exact || (number >= static_cast<double>(std::numeric_limits<T>::min()) &&
                       number < static_cast<double>(std::numeric_limits<T>::max()) + 1),
             json, "in range");
      value = json.get<T>();
    } else if constexpr (std::is_enum_v<T>) {
      value = parse_enum<T>(json);
    } else {
      expect(json.is_object(), json, "an object");
      const RecordReader reader(json);
      T::fields(value, reader);
      reader.complete(value);
    }
  }

 private:
  template <class Name, class T>
  static void inside(Name name, const Json& json, T& value) {
    try {
      get(json, value);
    } catch (BadField& bad) {
      bad.path.insert(0, name());
      throw;
    }
  }

  static void expect(bool holds, const Json& json, const char* expected) {
    if (holds) return;
    const std::string found = json.is_primitive() ? text::quoted(json.dump()) : json.type_name();
    throw BadField{"", tools::format("should be {}, not {}", expected, found)};
  }

  static void get(const Json& json, bool& value) {
    expect(json.is_boolean(), json, "true or false");
    value = json.get<bool>();
  }
  // The writer puts null for a figure that is not finite.
  static void get(const Json& json, double& value) {
    expect(json.is_number() || json.is_null(), json, "a number");
    value = json.is_null() ? NAN : json.get<double>();
  }
  static void get(const Json& json, std::string& value) {
    expect(json.is_string(), json, "text");
    value = json.get_ref<const std::string&>();
  }
  template <class Enum>
  static Enum parse_enum(const Json& json) {
    if (json.is_string()) {
      if (const auto value = from_name<Enum>(json.get_ref<const std::string&>())) return *value;
    }
    const auto& words = EnumNames<Enum>::words;
    const std::string choices =
        text::join({std::begin(words), std::end(words) - 1}, ", ") + " or " + std::end(words)[-1];
    expect(false, json, choices.c_str());
    return {};
  }
  static void get(const Json& json, CpuSet& value) {
    std::vector<int> cpus;
    get(json, cpus);
    value = CpuSet(cpus);
    expect(value.empty() || (value.front() >= 0 && value.back() < max_cpus), json, "CPU numbers");
  }
  template <class T>
  static void get(const Json& json, std::optional<T>& value) {
    if (!json.is_null()) get(json, value.emplace());
  }
  template <class T>
  static void get(const Json& json, std::vector<T>& values) {
    expect(json.is_array(), json, "a list");
    values.resize(json.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      inside([i] { return tools::format("[{}]", i); }, json[i], values[i]);
    }
  }
  template <class T>
  static void get(const Json& json, Named<T>& values) {
    expect(json.is_object(), json, "an object");
    for (auto field = json.begin(); field != json.end(); ++field) {
      T value{};
      inside([&] { return '.' + text::printable(field.key().substr(0, 60)); }, *field, value);
      values.set(field.key(), value);
    }
  }

  template <class Fields, class Value>
  static void get(const Json& json, records_detail::OpenRecord<Fields, Value>& record) {
    Named<Value> entries;
    get(json, entries);
    record = entries;
  }

  void require(std::initializer_list<const char*> names) const {
    for (const char* name : names) {
      if (!object_.contains(name)) throw BadField{std::string(".") + name, "is missing"};
    }
  }
  template <class T>
  void complete(T&) const {}
  void complete(Series&) const { require({"name", "x", "unit", "points"}); }
  void complete(Finding&) const { require({"id", "severity", "message"}); }
  void complete(Link&) const { require({"from", "to"}); }
  void complete(Result&) const { require({"name", "time"}); }
  void complete(ThreadPlace&) const { require({"cpus"}); }
  void complete(Point& point) const {
    require({"x", "value"});
    if (!object_.contains("low")) point.low = point.value;
    if (!object_.contains("high")) point.high = point.value;
    if (!object_.contains("interval")) point.interval = read::infer_interval_kind(point);
  }
  void complete(Region&) const { require({"path", "seconds"}); }

  const Json& object_;
};

void check_format(const Json& json) {
  const auto format = json.find("format");
  if (format == json.end() || !format->is_string()) {
    throw Error(std::string("this JSON has no \"format\": \"") + format_version +
                "\"; give a file written by pintick with --format json");
  }
  const auto& found = format->get_ref<const std::string&>();
  if (found == format_version) return;
  throw Error(tools::format("its format is {} and this version reads {}{}", text::quoted(found),
                            format_version,
                            found.starts_with("pintick/") ? "; use a newer pintick"
                                                          : "; give a file written by pintick"));
}

// Log prefixes such as "[0]" and "[1,0]<stdout>" start with a bracket too.
bool looks_like_json(std::string_view content) {
  const auto first = content.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
  if (first == std::string::npos || content[first] == '{') return true;
  // Quoted in a mail, a result is still no table.
  if (content.find("\"pintick/") != std::string::npos) return true;
  const auto second = content.find_first_not_of(" \t\r\n", first + 1);
  return content[first] == '[' && (second == std::string::npos || content[second] == '[' ||
                                   content[second] == '{' || content[second] == '"');
}

}  // namespace

Report parse_result(std::string_view input) {
  LimitCheck limits(input.size());
  Json::sax_parse(input, &limits);
  const Json json = Json::parse(input);
  check_format(json);
  Report report;
  try {
    RecordReader::get(json, report);
    for (std::size_t i = 0; i < report.regions.size(); ++i) {
      if (!report.regions[i].path.empty()) continue;
      throw BadField{tools::format(".regions[{}].path", i), "is empty"};
    }
  } catch (const BadField& bad) {
    throw Error(
        tools::format("the field {} {}; correct it or write the file again", bad.path, bad.reason));
  }
  std::vector<bool> has_description;
  for (std::size_t i = 0; i < report.series.size(); ++i) {
    has_description.push_back(json.at("series")[i].contains("description"));
  }
  read::migrate_report(report, has_description);
  return report;
}

constinit const read::Reader read::json_reader{
    looks_like_json,
    [](std::string_view content, const ReadOptions&) { return parse_result(content); }};

}  // namespace pintick::tools
