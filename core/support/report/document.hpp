// A report that can be rendered as text, Markdown or HTML. Each form escapes what is put into it.
#pragma once

#include <map>
#include <optional>

#include "table.hpp"

namespace friends4::support {

class Document {
 public:
  /// Heads the Markdown and the page. A terminal has the command above it instead.
  std::string title = {};
  /// The machine, build and command, for the foot of the Markdown and the page.
  std::map<std::string, std::string> origin = {};
  bool shows_details = false;

  /// Adds a sentence to the text, and makes it the title of the Markdown and the page.
  void headline(const std::string& sentence);
  /// Adds a sentence that the Markdown and the page move to the top.
  void summarise(std::string sentence) { blocks_.push_back({Kind::summary, std::move(sentence)}); }
  void say(std::string sentence) { blocks_.push_back({Kind::sentence, std::move(sentence)}); }
  void heading(std::string text) { blocks_.push_back({Kind::heading, std::move(text)}); }
  void item(std::string text) { blocks_.push_back({Kind::item, std::move(text)}); }
  /// Adds preformatted lines, such as a board or a command. A terminal may get `in_colour`.
  void quote(std::string lines, std::string in_colour = "");
  /// Adds a table. If a figure of it is given, the page shows that, and folds the table away.
  void add(Table table, Markup figure = {});
  /// Adds a figure that only the page shows.
  void draw(Markup figure) {
    blocks_.push_back({.kind = Kind::figure, .figure = std::move(figure)});
  }
  void add(const Document& part);
  /// Adds blocks that the text has only with `shows_details`. The other forms always have them.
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
