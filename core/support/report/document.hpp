// A report that can be rendered as text, Markdown or HTML. Each form escapes what is put into it.
#pragma once

#include <map>
#include <optional>

#include "table.hpp"

namespace friends4::support {

class Document {
 public:
  /// The heading of the Markdown and the HTML. The plain text has none.
  std::string title = {};
  /// The machine, build and command, for the foot of the Markdown and the HTML.
  std::map<std::string, std::string> origin = {};
  bool shows_details = false;

  /// Adds a sentence to the text, and makes it the title of the Markdown and the HTML.
  void headline(const std::string& sentence);
  /// Adds a sentence that the Markdown and the HTML move to the top.
  void summarise(std::string sentence) { blocks_.push_back({Kind::summary, std::move(sentence)}); }
  void say(std::string sentence) { blocks_.push_back({Kind::sentence, std::move(sentence)}); }
  void heading(std::string text) { blocks_.push_back({Kind::heading, std::move(text)}); }
  void item(std::string text) { blocks_.push_back({Kind::item, std::move(text)}); }
  /// Adds preformatted lines, such as a board or a command. A colour terminal gets `in_colour`.
  void quote(std::string lines, std::string in_colour = "");
  /// Adds a table. If a figure of it is given, the HTML shows the figure and folds the table.
  void add(Table table, Markup figure = {});
  /// Adds a figure, which only the HTML shows.
  void draw(Markup figure) {
    blocks_.push_back({.kind = Kind::figure, .figure = std::move(figure)});
  }
  void add(const Document& part);
  /// Adds blocks that the plain text shows only with `shows_details`. The other forms always do.
  void add_details(const Document& part);

  [[nodiscard]] std::string text(bool in_colour = false) const;
  [[nodiscard]] std::string markdown() const;
  [[nodiscard]] std::string html() const;

 private:
  /// The first three are all sentences.
  enum class Kind { headline, summary, sentence, heading, item, quote, table, figure };

  struct Block {
    Kind kind;
    std::string text = {};
    std::string in_colour = {};
    std::optional<Table> table = {};
    Markup figure = {};
    bool is_detail = false;

    [[nodiscard]] bool is_sentence() const { return kind <= Kind::sentence; }
    [[nodiscard]] bool needs_blank_line_after(const Block& above) const;
    [[nodiscard]] std::string markdown() const;
    [[nodiscard]] Markup html() const;
  };

  [[nodiscard]] std::vector<Block> blocks_with_summaries_first() const;

  std::vector<Block> blocks_;
};

}  // namespace friends4::support
