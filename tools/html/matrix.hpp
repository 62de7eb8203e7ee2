#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "html/figures.hpp"
#include "html/host_names.hpp"
#include "html/labels.hpp"
#include "pintick/base/units.hpp"
#include "support/format.hpp"

// A figure for each pair of hosts, CPUs or ranks, as shaded cells.
namespace pintick::tools::html {

struct Shade {
  double from;  // The least weight that has it.
  const char* colour;
  const char* words;
  bool dark = false;
};

struct Matrix {
  struct Entry {
    std::size_t row;
    std::size_t column;
    double value;
    double weight = 0;  // Chooses the shade. A cell of several entries shows the heaviest.
  };

  // The cells that a finding is about: one, or a whole row or column if the other is not set.
  struct Outline {
    std::size_t finding;
    std::optional<std::size_t> row;
    std::optional<std::size_t> column;
  };

  std::string title;
  std::string unit;  // "B" for an amount of bytes.
  Names names;
  std::string anchor;  // Of the rows' lists.
  std::vector<Entry> entries{};
  std::vector<Shade> shades{};  // From the lightest weight up.
  const char* blank = "not measured";
  std::map<std::size_t, Marks> blamed{};  // By row.
  std::vector<Outline> outlines{};
  Marks marks{};
  std::string below{};  // Markup.
};

// A text for each row, which opens when the row is clicked.
inline std::string make_row_lists(const std::string& title, const std::string& anchor,
                                  const Names& summaries, const Names& texts) {
  std::string out;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    out += render_collapsed(
        summaries[i],
        render_element("pre", tools::format("id=\"{}{}\"", anchor, i), escape(texts[i])));
  }
  return render_collapsed(title, out);
}

class MatrixChart {
 public:
  MatrixChart(Figures& figures, const Matrix& matrix)
      : figures_(figures),
        matrix_(matrix),
        labels_(remove_common_affixes(matrix.names, max_name_length)),
        per_cell_((labels_.size() + max_cells - 1) / max_cells),
        cells_((labels_.size() + per_cell_ - 1) / per_cell_),
        shown_(cells_ * cells_) {
    for (const std::string& label : labels_)
      room_ =
          std::fmax(room_, std::fmin(max_label_width, estimate_text_width(label, monospace_width)));
    margin_ = room_ + name_gap + 2;
    cell_ = std::fmin(84, (chart_width - 24 - margin_) / static_cast<double>(cells_));
    for (const Matrix::Entry& entry : matrix.entries) {
      const Matrix::Entry*& shown =
          shown_[entry.row / per_cell_ * cells_ + entry.column / per_cell_];
      if (!shown || entry.weight > shown->weight) shown = &entry;
    }
  }

  std::string draw() const {
    Marks marks = matrix_.marks;
    std::string named;
    for (const auto& [row, own] : matrix_.blamed) {
      marks = joined(std::move(marks), own);
      named += render_with_class("span", "blamed",
                                 escape(matrix_.names[row]) + figures_.render_badges(own));
    }
    const std::string groups =
        per_cell_ > 1 ? tools::format("A cell is the {} pair of two groups of {}.",
                                      matrix_.unit == "B" ? "busiest" : "slowest", per_cell_)
                      : "";
    return figures_.figure(matrix_.title,
                           render_svg(at(cells_) + (matrix_.outlines.empty() ? 10 : 24),
                                      matrix_.title, cells() + labels() + outlines() + rows()) +
                               key(named) + render_legend() + render_remark(groups) + matrix_.below,
                           marks);
  }

 private:
  // A cell is then still two pixels wide.
  static constexpr std::size_t max_cells = 128;
  static constexpr std::size_t max_name_length = 14;
  // Any nearer to the cells, the first row's name would meet the first column's in the corner.
  static constexpr double name_gap = 9;

  double at(std::size_t cell) const { return margin_ + cell_ * static_cast<double>(cell); }

  std::size_t get_shade(const Matrix::Entry& entry) const {
    std::size_t shade = matrix_.shades.size() - 1;
    while (shade > 0 && entry.weight < matrix_.shades[shade].from) --shade;
    return shade;
  }

  std::string format_value(double value) const {
    return matrix_.unit == "B" ? text::bytes(value) : text::quantity(value, matrix_.unit);
  }

  // One path for each shade, with runs of equal cells joined, keeps the page light.
  std::string cells() const {
    const std::size_t none = matrix_.shades.size();
    const auto shade = [&](std::size_t i) { return shown_[i] ? get_shade(*shown_[i]) : none; };
    Names paths(none);
    for (std::size_t from = 0, to = 1; from < shown_.size(); from = to++) {
      while (to % cells_ != 0 && shade(to) == shade(from)) ++to;
      if (shade(from) == none) continue;
      paths[shade(from)] +=
          tools::format("M{} {}h{}v1h-{}z", from % cells_, from / cells_, to - from, to - from);
    }
    std::string out = tools::format("<path class=\"blank\" d=\"M0 0h{}v{}H0z\"/>", cells_, cells_);
    for (std::size_t i = 0; i < none; ++i) {
      if (paths[i].empty()) continue;
      out += tools::format("<path class=\"{}\" d=\"{}\"/>", matrix_.shades[i].colour, paths[i]);
    }
    return render_element(
        "g",
        tools::format("class=\"heat\" transform=\"translate({:.1f} {:.1f}) scale({:.4f})\"",
                      margin_, margin_, cell_),
        out);
  }

  // Each row is a link to its list. Cells that a pointer can hit have a tip, and large ones a
  // value.
  std::string rows() const {
    constexpr double has_tooltips = 8;
    constexpr double legible = 56;
    std::string out;
    for (std::size_t row = 0; row < cells_; ++row) {
      std::string shapes =
          render_svg_box(0, at(row), at(cells_), cell_, "tip",
                         matrix_.names[row * per_cell_] + ": click for its values");
      for (std::size_t column = 0; column < cells_ && cell_ >= has_tooltips; ++column) {
        const Matrix::Entry* entry = shown_[row * cells_ + column];
        if (!entry) continue;
        const std::string value = format_value(entry->value);
        if (cell_ >= legible) {
          shapes += render_svg_label(
              at(column) + cell_ / 2, at(row) + cell_ / 2 + 4,
              matrix_.shades[get_shade(*entry)].dark ? "middle light" : "middle dark", value,
              cell_ - 2);
        }
        shapes += render_svg_box(at(column), at(row), cell_, cell_, "tip",
                                 tools::format("{} to {}: {}", matrix_.names[entry->row],
                                               matrix_.names[entry->column], value));
      }
      out += render_element("a", tools::format("href=\"#{}{}\"", matrix_.anchor, row * per_cell_),
                            shapes);
    }
    return out;
  }

  // Those that findings blame are named first, and others wherever there is room left.
  std::string labels() const {
    std::string out;
    std::vector<double> taken;
    for (const bool blamed : {true, false}) {
      for (std::size_t i = 0; i < labels_.size(); ++i) {
        if ((matrix_.blamed.contains(i)) != blamed) continue;
        const double place = at(i / per_cell_) + cell_ / 2 + 4;
        if (std::ranges::any_of(
                taken, [&](double other) { return std::fabs(other - place) < line_height; }))
          continue;
        taken.push_back(place);
        out += render_with_class(
            "g", blamed ? "name blamed" : "name",
            render_svg_label(margin_ - name_gap, place, "end", labels_[i], room_, monospace_width) +
                render_element("g", "transform=\"rotate(-90)\"",
                               render_svg_label(name_gap - margin_, place, "", labels_[i], room_,
                                                monospace_width)));
      }
    }
    return out;
  }

  std::string outlines() const {
    std::string out;
    std::vector<std::pair<double, double>> taken;
    const double side = at(cells_) - margin_;
    for (const auto& [finding, row, column] : matrix_.outlines) {
      const double x = at(column.value_or(0) / per_cell_);
      const double y = at(row.value_or(0) / per_cell_);
      // Around a thin row, an outline would hide its colour.
      if (cell_ >= 6)
        out += render_svg_box(x, y, column ? cell_ : side, row ? cell_ : side, "outline", "");
      const double beyond = at(cells_) + 13;
      const auto badge = row ? std::pair(beyond, y + cell_ / 2) : std::pair(x + cell_ / 2, beyond);
      if (std::ranges::any_of(taken, [&](const auto& other) {
            return std::hypot(other.first - badge.first, other.second - badge.second) < 20;
          })) {
        continue;
      }
      taken.push_back(badge);
      out += figures_.render_svg_badge(finding, badge.first, badge.second);
    }
    return out;
  }

  // Only the shades that occur, each with the values that have it.
  std::string render_legend() const {
    std::map<std::size_t, std::pair<double, double>> ranges;
    for (const Matrix::Entry* entry : shown_) {
      if (!entry) continue;
      auto& range = ranges.try_emplace(get_shade(*entry), entry->value, entry->value).first->second;
      range = {std::fmin(range.first, entry->value), std::fmax(range.second, entry->value)};
    }
    std::string entries;
    for (const auto& [shade, range] : ranges) {
      const std::string low = format_value(range.first);
      const std::string high = format_value(range.second);
      entries +=
          render_legend_entry(matrix_.shades[shade].colour, matrix_.shades[shade].words + low +
                                                                (low == high ? "" : " to " + high));
    }
    return key(entries + render_legend_entry("blank", matrix_.blank));
  }

  Figures& figures_;
  const Matrix& matrix_;
  Names labels_;
  std::size_t per_cell_;
  std::size_t cells_;
  std::vector<const Matrix::Entry*> shown_;
  double room_ = 0;  // For a name.
  double margin_ = 0;
  double cell_ = 0;
};

inline std::string draw(Figures& figures, const Matrix& matrix) {
  return matrix.entries.empty() ? "" : MatrixChart(figures, matrix).draw();
}

}  // namespace pintick::tools::html
