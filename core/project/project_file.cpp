// Reads and writes friends4.json. docs/your-project.md lists its keys.
#include <fmt/format.h>

#include <cmath>
#include <functional>
#include <set>

#include "core/support/encoding.hpp"
#include "core/support/json_file.hpp"
#include "core/support/report/table.hpp"
#include "project.hpp"

namespace friends4 {

// The JSON library calls these to read an object such as {"^io/": 10} as a list, in its order.
static void from_json(const support::Json& object, std::vector<Threshold>& in_order) {
  for (const auto& [pattern, percent] : object.get_ref<const support::Json::object_t&>())
    in_order.push_back({pattern, percent.get<double>()});
}
static void from_json(const support::Json& object, std::vector<NamedStep>& in_order) {
  for (const auto& [name, pattern] : object.get_ref<const support::Json::object_t&>())
    in_order.push_back({name, pattern.get<std::string>()});
}

namespace {

using support::Json;

/// Reads the values of a JSON object by key, and keeps track so as to reject unknown keys.
class ObjectReader {
 public:
  /// Calls `read_all`, and throws if a key is left unread. Each error message starts with `place`.
  static void read_object(const Json& object, const std::string& place,
                          const std::function<void(ObjectReader&)>& read_all) {
    try {
      if (!object.is_object()) throw std::invalid_argument("it must be one object, in { and }");
      ObjectReader keys;
      keys.unread_ = object;
      read_all(keys);
      if (keys.unread_.empty()) return;
      throw std::invalid_argument(fmt::format("no key is called \"{}\"; the keys are {}",
                                              keys.unread_.begin().key(),
                                              support::list_in_words(keys.known_)));
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument(place + error.what());
    }
  }

  /// Sets `value` if the key is there. `expected` describes its type for the error message.
  template <class Value>
  void read(const std::string& key, Value& value, std::string_view expected) {
    known_.push_back(key);
    if (!unread_.contains(key)) return;
    try {
      unread_[key].get_to(value);
    } catch (const Json::exception&) {
      throw std::invalid_argument(fmt::format("\"{}\" must be {}", key, expected));
    }
    unread_.erase(key);
  }

  void read_one_or_more(const std::string& key, std::vector<std::string>& list) {
    if (unread_.contains(key) && unread_[key].is_string())
      unread_[key] = Json::array({unread_[key]});
    read(key, list, "a string or a list of strings");
    std::erase(list, "");
  }

 private:
  Json unread_;
  std::vector<std::string> known_;
};

// Throws on a repeated key, where the JSON library would silently keep the last value.
Json parse_with_unique_keys(const std::string& text) {
  std::vector<std::set<std::string>> keys;  // For each object that is open.
  const auto refuse_repeats = [&](int /*depth*/, Json::parse_event_t event, const Json& parsed) {
    if (event == Json::parse_event_t::object_start) keys.emplace_back();
    if (event == Json::parse_event_t::object_end) keys.pop_back();
    if (event == Json::parse_event_t::key && !keys.back().insert(parsed.get<std::string>()).second)
      throw std::invalid_argument("the key " + parsed.dump() + " stands twice; keep one");
    return true;
  };
  return Json::parse(text, refuse_repeats, /*allow_exceptions=*/true, /*ignore_comments=*/true);
}

void read_recipe(ObjectReader& keys, Recipe& recipe) {
  for (const RecipeKey& each : recipe_keys()) {
    if (each.text != nullptr) {
      keys.read(each.key, recipe.*each.text, "a string");
    } else if (each.accepts_string) {
      keys.read_one_or_more(each.key, recipe.*each.list);
    } else {
      keys.read(each.key, recipe.*each.list, "a list of strings");
    }
  }
  double layouts = 0;
  keys.read("layouts", layouts, "a number");
  if (layouts < 0 || layouts > most_layouts || layouts != std::floor(layouts))
    throw std::invalid_argument(
        fmt::format("\"layouts\" must be from 1 to {}, and whole", most_layouts));
  recipe.layouts = static_cast<int>(layouts);
}

void read_fuzz_settings(ObjectReader& keys, FuzzSettings& fuzz) {
  read_recipe(keys, fuzz.recipe);
  keys.read("prebuilt", fuzz.prebuilt, "a string");
  keys.read_one_or_more("seeds", fuzz.seeds);
  keys.read("dict", fuzz.dict, "a string");
  keys.read("in_place", fuzz.in_place, "true or false");
  keys.read("coverage_of", fuzz.coverage_of, "a string");
}

void read_project(ObjectReader& keys, Project& project) {
  double version = support::format_version;
  keys.read("format_version", version, "a number");
  if (version > support::format_version)
    throw std::invalid_argument("it is for a newer friends4; upgrade to read it");
  read_recipe(keys, project);
  std::map<std::string, Json> variants;
  keys.read("variants", variants, "an object of names and objects");
  for (const auto& [name, object] : variants) {
    Recipe& variant = project.variants[name];
    ObjectReader::read_object(object, fmt::format("in the variant \"{}\", ", name),
                              [&](ObjectReader& inner) { read_recipe(inner, variant); });
  }
  keys.read("contender", project.contender, "a string");
  keys.read("filter", project.filter, "a string");
  keys.read("shard", project.shard, "a string such as \"1/4\"");
  keys.read("checksum", project.checksum.emplace(), "a string");
  keys.read("metrics", project.metrics, "a list of strings");
  double threshold = NAN;
  keys.read("threshold", threshold, "a number");
  if (!std::isnan(threshold)) project.threshold_percent = threshold;
  keys.read("thresholds", project.thresholds, "an object of patterns and numbers");
  keys.read("steps", project.steps, "an object of names and patterns");
  Json fuzz;
  keys.read("fuzz", fuzz, "an object");
  if (fuzz.is_null()) return;
  ObjectReader::read_object(fuzz, "in \"fuzz\", ", [&](ObjectReader& inner) {
    read_fuzz_settings(inner, project.fuzz.emplace());
  });
  if (project.fuzz->in_place && project.fuzz->recipe.build.empty())
    throw std::invalid_argument(R"(in "fuzz", "in_place" needs "build")");
}

}  // namespace

Project parse_project_file(std::string_view bytes, const std::string& name) {
  try {
    Project project;
    ObjectReader::read_object(parse_with_unique_keys(decode_file(bytes)), "",
                              [&](ObjectReader& keys) { read_project(keys, project); });
    return project;
  } catch (const Json::exception& error) {
    throw std::invalid_argument(name + ": " + support::cause_of(error));
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(name + ": " + error.what());
  }
}

std::optional<Project> read_project_file(const fs::path& repository) {
  const fs::path file = repository / support::settings_file_name;
  if (!exists(file)) return std::nullopt;
  return parse_project_file(support::read_file(file), proximate(file));
}

Json keys_of(const Recipe& recipe) {
  Json json = Json::object();
  for (const RecipeKey& each : recipe_keys()) {
    if (each.text != nullptr) {
      if (!(recipe.*each.text).empty()) json[each.key] = recipe.*each.text;
    } else if (const Recipe::List& list = recipe.*each.list; !list.empty()) {
      json[each.key] = each.accepts_string && list.size() == 1 ? Json(list[0]) : Json(list);
    }
  }
  return json;
}

void add_to_project_file(const fs::path& repository, const Json& keys) {
  const fs::path file = repository / support::settings_file_name;
  std::string text = exists(file)
                         ? decode_file(support::read_file(file))
                         : Json{{"format_version", support::format_version}}.dump(2) + '\n';
  // The keys go in after the opening brace, since a comment may follow the last value.
  const std::string object = keys.dump(2);
  const std::string members = object.substr(1, object.size() - 3);  // Without "{" and "\n}".
  const bool has_keys = !parse_with_unique_keys(text).empty();
  std::size_t brace = text.find('{');  // Those in a comment above the object are skipped.
  while (brace != text.npos &&
         !Json::accept(text.substr(0, brace) + "{}", /*ignore_comments=*/true))
    brace = text.find('{', brace + 1);
  text.insert(brace + 1, has_keys ? members + "," : members);
  parse_project_file(text, proximate(file));  // This throws before an invalid file is written.
  support::write_file(file, text);
}

}  // namespace friends4
