// A report, apart from its form. Whatever is put into it stays text in each of the three.
#pragma once

#include <map>
#include <optional>

#include "table.hpp"

namespace friends4::support {

class Document {
 public:
  /// Heads the Markdown and the page. A terminal has the command above it instead.
  std::string title = {};
  /// What made it, at the foot of the Markdown and the page.
  std::map<std::string, std::string> origin = {};
  bool shows_details = false;

  /// A sentence of the text that is the title of the other forms.
  void headline(const std::string& sentence);
  /// A sentence that the other forms bring to the top, where their reader starts.
  void summarise(std::string sentence) { blocks_.push_back({Kind::summary, std::move(sentence)}); }
  void say(std::string sentence) { blocks_.push_back({Kind::sentence, std::move(sentence)}); }
  void heading(std::string text) { blocks_.push_back({Kind::heading, std::move(text)}); }
  void item(std::string text) { blocks_.push_back({Kind::item, std::move(text)}); }
  /// Lines that keep their shape, such as a board or a command. A terminal may get `in_colour`.
  void quote(std::string lines, std::string in_colour = "");
  /// With a figure of the same data, a page shows that, and folds the table away.
  void add(Table table, Markup figure = {});
  /// Only a page shows it.
  void draw(Markup figure) {
    blocks_.push_back({.kind = Kind::figure, .figure = std::move(figure)});
  }
  void add(const Document& part);
  /// The text has them only if it `shows_details`. The other forms always do.
  void add_details(const Document& part);

  [[nodiscard]] std::string text(bool in_colour = false) const;
  [[nodiscard]] std::string markdown() const;
  [[nodiscard]] std::string html() const;

 private:
  enum class Kind { headline, summary, sentence, heading, item, quote, table, figure };

  struct Block {
    Kind kind;
    std::string text = {};
    std::string in_colour = {};
    std::optional<Table> table = {};
    Markup figure = {};
    bool is_detail = false;

    [[nodiscard]] bool joins(const Block& above) const;
    [[nodiscard]] std::string markdown() const;
    [[nodiscard]] Markup html() const;
  };

  [[nodiscard]] std::vector<Block> summary_first() const;

  std::vector<Block> blocks_;
};

}  // namespace friends4::support
