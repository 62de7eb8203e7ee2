#pragma once

#include <string>
#include <vector>

#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "pintick/records/profile_parts.hpp"
#include "support/format.hpp"

// Small pieces of HTML and SVG. Every text from a report passes through escape.
namespace pintick::tools::html {

inline std::string escape(const std::string& raw) {
  std::string out;
  for (const char c : text::valid_utf8(raw)) {
    if (c == '&' || c == '<' || c == '>' || c == '"' || c == '\'') {
      out += c == '&'   ? "&amp;"
             : c == '<' ? "&lt;"
             : c == '>' ? "&gt;"
             : c == '"' ? "&quot;"
                        : "&#39;";
    } else {
      out += static_cast<unsigned char>(c) < 0x20 && c != '\n' && c != '\t' ? '?' : c;
    }
  }
  return out;
}

// The attributes and the content are markup already.
inline std::string render_element(const std::string& tag, const std::string& attributes,
                                  const std::string& content) {
  return tools::format("<{}{}>{}</{}>", tag, attributes.empty() ? "" : ' ' + attributes, content,
                       tag);
}

inline std::string render_text_element(const std::string& tag, const std::string& plain) {
  return render_element(tag, "", escape(plain));
}

inline std::string render_with_class(const std::string& tag, const std::string& classes,
                                     const std::string& content) {
  return render_element(tag, "class=\"" + classes + '"', content);
}

// Closed until the reader opens it.
inline std::string render_collapsed(const std::string& title, const std::string& content) {
  return render_element("details", "", render_text_element("summary", title) + content);
}

inline std::string render_text_cells(const char* tag, const std::vector<std::string>& cells) {
  std::string out;
  for (const std::string& cell : cells) out += render_text_element(tag, cell);
  return out;
}

inline std::string table_row(const std::string& cells) {
  return render_element("tr", "", cells) + '\n';
}

// In a narrow window a table scrolls by itself, and does not widen the page.
inline std::string table(const std::string& heading_cells, const std::string& rows) {
  return render_with_class(
      "div", "scroll",
      render_element("table", "", render_element("thead", "", table_row(heading_cells)) + rows));
}

// Narrow enough for its text to stay legible on a telephone.
inline constexpr double chart_width = 440;

inline std::string render_svg(double height, const std::string& description,
                              const std::string& content) {
  return render_element(
      "svg",
      tools::format("viewBox=\"0 0 {:.0f} {:.0f}\" role=\"img\" aria-label=\"{}\"", chart_width,
                    height, escape(description)),
      content);
}

inline std::string render_svg_text(double x, double y, const char* classes,
                                   const std::string& plain) {
  return render_element("text",
                        tools::format("x=\"{:.1f}\" y=\"{:.1f}\" class=\"{}\"", x, y, classes),
                        escape(plain));
}

inline std::string render_svg_line(double x1, double y1, double x2, double y2,
                                   const char* classes) {
  return tools::format("<path class=\"{}\" d=\"M{:.1f} {:.1f}L{:.1f} {:.1f}\"/>", classes, x1, y1,
                       x2, y2);
}

inline std::string render_svg_box(double x, double y, double width, double height,
                                  const char* classes, const std::string& tip) {
  return render_element(
      "rect",
      tools::format("x=\"{:.1f}\" y=\"{:.1f}\" width=\"{:.2f}\" height=\"{:.2f}\" class=\"{}\"", x,
                    y, width, height, classes),
      tip.empty() ? "" : render_text_element("title", tip));
}

inline std::string swatch(const std::string& classes) {
  return render_with_class("i", classes, "");
}

inline std::string render_legend_entry(const std::string& classes, const std::string& plain) {
  return render_element("span", "", swatch(classes) + escape(plain));
}

inline std::string key(const std::string& entries) {
  return entries.empty() ? "" : render_with_class("p", "key", entries);
}

inline std::string render_remark(const std::string& plain) {
  return plain.empty() ? "" : render_with_class("p", "remark", escape(plain));
}

inline std::string render_omitted_count(std::size_t count, const std::string& noun) {
  return count == 0 ? "" : render_remark(text::count(count, noun) + " left out; the JSON has all.");
}

// Colours c0 to c7 can be told apart with the common kinds of colour blindness.
inline constexpr std::size_t colours = 8;
inline std::string colour(std::size_t index) { return 'c' + std::to_string(index % colours); }

inline const char* get_kind_colour(CodeKind kind) {
  constexpr const char* by_kind[] = {"c0", "c4", "c2", "c1", "c6", "c8"};
  return by_kind[static_cast<std::size_t>(kind)];
}

}  // namespace pintick::tools::html
