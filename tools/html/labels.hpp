#pragma once

#include <cmath>
#include <cstdlib>
#include <string>

#include "html/markup.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "support/format.hpp"
#include "support/strings.hpp"

// The room that text takes in a chart. The page cannot measure the reader's font, so these are
// upper bounds.
namespace pintick::tools::html {

inline constexpr double font_size = 12;         // As in style.hpp.
inline constexpr double character_width = 8.4;  // A digit of DejaVu Sans Bold is 0.70 em wide.
inline constexpr double monospace_width = 7.5;  // Common monospace fonts reach 0.61 em.
inline constexpr double line_height = 17;       // A line of Noto is 1.36 em tall.

// The most that an axis or a column of figures may take from a chart.
inline constexpr double max_label_width = 150;

inline double estimate_text_width(const std::string& plain,
                                  double per_character = character_width) {
  double characters = 0;
  // The code points from here on include the East Asian ones, which are square.
  constexpr char32_t first_wide_code_point = 0x800;
  for (const char32_t code_point : decode_utf8(text::valid_utf8(plain)))
    characters += code_point >= first_wide_code_point ? 2 : 1;
  return characters * per_character;
}

inline double estimate_label_width(const std::string& plain) {
  return std::fmin(estimate_text_width(plain), max_label_width);
}

// Text that may be wider than its room is set smaller.
inline std::string render_svg_label(double x, double y, const char* classes,
                                    const std::string& plain, double room = max_label_width,
                                    double per_character = character_width) {
  const double width = estimate_text_width(plain, per_character);
  if (width <= room) return render_svg_text(x, y, classes, plain);
  return render_element(
      "text",
      tools::format("x=\"{:.1f}\" y=\"{:.1f}\" class=\"{}\" style=\"font-size:{:.1f}px\"", x, y,
                    classes, font_size * room / width),
      escape(plain));
}

// text::quantity with seven digits, which gives back any figure of another tool's table.
inline std::string format_precisely(double value, const std::string& unit) {
  const std::string brief = text::quantity(value, unit);
  char* rest = nullptr;
  const double number = std::strtod(brief.c_str(), &rest);
  if (!(value / number > 0 && std::isfinite(value / number))) return brief;
  return tools::format("{:.7g}{}", value / std::pow(10, std::round(std::log10(value / number))),
                       rest);
}

}  // namespace pintick::tools::html
